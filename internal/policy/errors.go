package policy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/tfwarden/tfwarden/internal/prose"
)

const shownProblems = 5

// problems returns the parser's or the compiler's errors in err.
func problems(err error) ast.Errors {
	if one, ok := errors.AsType[*ast.Error](err); ok {
		return ast.Errors{one}
	}
	list, _ := errors.AsType[ast.Errors](err)
	return list
}

// describeProblems spells the parser's or the compiler's errors on one line.
func describeProblems(err error) string {
	list := problems(err)
	if len(list) == 0 {
		return oneLine(err.Error())
	}
	var parts []string
	for _, problem := range list[:min(len(list), shownProblems)] {
		parts = append(parts, oneLine(problem.Message)+atLocation(problem.Location))
	}
	if len(list) > shownProblems {
		parts = append(parts, "and "+prose.Number(len(list)-shownProblems)+" more")
	}
	return strings.Join(parts, "; ")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// atLocation spells a location as the end of a clause, or is "" if there is none.
func atLocation(location *ast.Location) string {
	if location == nil || location.File == "" {
		return ""
	}
	return " at " + prose.Code(fmt.Sprintf("%s:%d", location.File, max(1, location.Row)))
}

// runtimeError drops the evaluator's own message, which can quote the plan.
func runtimeError(rule string, err error) error {
	code := topdown.InternalErr
	where := ""
	if failure, ok := errors.AsType[*topdown.Error](err); ok {
		code = failure.Code
		where = atLocation(failure.Location)
	}
	remedy := "Run the policy with conftest or opa for the details, which are left out because they can quote the plan"
	if code == topdown.ConflictErr {
		remedy = "A rule, a function or an object key there has two values at once: make its cases exclusive"
	}
	return fmt.Errorf("the policy rule %s failed with %s%s. %s", prose.Code(rule), prose.Code(code), where, remedy)
}
