kubectl patch queue orders --type=merge --field-manager=operator -p '{"spec":{"tier":"gold"}}'
