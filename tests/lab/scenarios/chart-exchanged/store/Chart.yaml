apiVersion: v2
name: store
version: 0.1.0
