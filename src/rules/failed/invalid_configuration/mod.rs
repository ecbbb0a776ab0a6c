//! Terraform refuses an expression or a block by itself, before any provider asks the cluster.
//!
//! Source: `hclsyntax` and `ops.go` in hashicorp/hcl, and `internal/lang/funcs` in hashicorp/terraform.

mod arguments;
mod expressions;
mod external;
mod functions;
mod names;
mod provisioners;
mod references;
mod run;
mod syntax;
mod terragrunt;
mod waits;

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    on_error: Some(names::check),
    causes: &Cause::list([
        arguments::NULL_SET_VALUE,
        arguments::EXCLUSIVE,
        arguments::READ_ONLY,
        arguments::TAKEN_FROM_YAML,
        arguments::NOT_ALLOWED,
        arguments::TOO_MANY_BLOCKS,
        arguments::REQUIRED,
        arguments::NEEDS_ANOTHER,
        arguments::BLOCK_OR_ARGUMENT,
        arguments::MISSPELT,
        arguments::UNKNOWN_ELSEWHERE,
        arguments::UNKNOWN_INPUT,
        arguments::WRONG_TYPE,
        waits::WAIT_BLOCK,
        waits::WAIT_PATH,
        arguments::FORCE_WITHOUT_SERVER,
        arguments::SENSITIVE_FIELD,
        arguments::EMPTY_BLOCK,
        arguments::WHOLE_DATA,
        arguments::NEEDED_FOR_UPDATE,
        arguments::WRONG_FORM,
        syntax::SYNTAX,
        expressions::NO_SUCH_ATTRIBUTE,
        expressions::BRANCHES,
        syntax::DECLARED_TWICE,
        syntax::SET_TWICE,
        expressions::NULL_IN_LIST,
        expressions::OWN_CONDITION,
        expressions::OWN_VALIDATION,
        expressions::SENSITIVE_OUTPUT,
        functions::FUNCTION,
        functions::NO_SUCH_FILE,
        functions::TEMPLATE,
        expressions::NULL_IN_TEMPLATE,
        syntax::UNDECLARED,
        syntax::BARE_WORD,
        syntax::EACH_WITHOUT_FOR_EACH,
        expressions::EMPTY_OR_NULL,
        expressions::NOT_ITERABLE,
        expressions::NOT_TEXT,
        expressions::EMPTY_REMOTE_STATE,
        expressions::NOT_THERE_IN_0_11,
        syntax::INDEX_WITHOUT_COUNT,
        expressions::ATTRIBUTE_OF_PLAIN_VALUE,
        expressions::NOT_IN_OBJECT,
        syntax::CONSTANT_NEEDED,
        expressions::EPHEMERAL,
        syntax::VALIDATION_SENTENCE,
        expressions::BLOCK_IS_A_LIST,
        functions::EMPTY_DOCUMENT,
        run::MODULE,
        run::MODULE_SOURCE,
        run::STALE_PLAN,
        provisioners::PROVISIONER,
        provisioners::NO_SUCH_PROGRAM,
        run::NO_SUCH_ADDRESS,
        run::CYCLE,
        run::MOVED_BUT_DECLARED,
        run::REMOVED_BUT_DECLARED,
        run::MOVES_CLASH,
        run::ANY_CYCLE,
        run::INTERRUPTED,
        provisioners::COMMAND_LOCKED_OUT,
        run::WHOLE_MODULE_CYCLE,
        run::NO_IMPORT,
        provisioners::NO_SHELL,
        provisioners::NO_SSH,
        provisioners::COMMAND_WAITED,
        provisioners::OLD_PROGRAM,
        run::IMPORT_WITHOUT_KEY,
        run::NO_SUCH_MODULE,
        run::BLOCK_TOO_NEW,
        run::MOVE_NOT_TARGETED,
        references::NAME_IN_METADATA,
        references::INDEX_ON_OBJECT,
        references::STATUS_NOT_KEPT,
        references::DECODED_ALREADY,
        references::NO_DEFAULT_SECRET,
        references::NAMED_AS_IN_YAML,
        references::NAMESPACE_OF_CLUSTER_WIDE,
        references::METADATA_IS_AN_OBJECT,
        references::NO_SUCH_KEY,
        waits::NO_ROLLOUT,
        waits::NO_PATTERN,
        waits::NO_DURATION,
        arguments::BAD_SELECTOR,
        functions::NOT_UTF_8,
        arguments::IGNORES_COMPUTED,
        external::PROGRAM_FAILED,
        external::PROGRAM_NOT_FOUND,
        external::PROGRAM_ANSWER,
        expressions::NO_INDEX_IN_0_11,
        run::PLAN_OF_OTHER_RELEASE,
        terragrunt::NO_OUTPUTS,
        terragrunt::MOCK_OUTPUTS,
        terragrunt::HOOK,
        expressions::NO_REMOTE_STATE,
        run::VARIABLE_NOT_GIVEN,
        run::OTHER_BACKEND,
        terragrunt::NO_DEPENDENCY,
    ]),
    ..rule!("invalid-configuration", Scope::Any)
};

const HCL: &str = "hashicorp/hcl, hclsyntax/structure.go and ops.go";
const CONSOLE: (&str, &str) = ("{terraform} console", "and print the parts of that expression");
