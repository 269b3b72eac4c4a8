package terraform

import (
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/mattn/go-shellwords"
)

// cliArgs is the variable whose arguments the tool adds to every command. With "_plan" after it, it is for that one.
const cliArgs = "TF_CLI_ARGS"

// adoptCLIArgs makes the user's variables mean here what they mean to a bare init, plan and apply. Our other commands
// would refuse most flags. It returns the flags that give the plan its variables, which some of those commands need too.
func (r *Runner) adoptCLIArgs() (variables []string) {
	if general := r.env[cliArgs]; general != "" {
		for _, command := range []string{"init", "plan", "apply"} {
			r.env[cliArgs+"_"+command] += " " + general
		}
		delete(r.env, cliArgs)
	}
	given, others := SplitVariables(r.cliArgsOf("apply"))
	if len(given) > 0 && !r.Binary.TakesVariablesWithPlan() {
		delete(r.env, cliArgs+"_apply")
		r.addCLIArgs("apply", others...)
	}
	variables, _ = SplitVariables(r.cliArgsOf("plan"))
	return variables
}

// cliArgsOf returns the arguments that the environment gives a command.
func (r *Runner) cliArgsOf(command string) []string {
	args, _ := shellwords.Parse(r.env[cliArgs+"_"+command]) // as the tool does, which reports what it cannot read
	return args
}

// ValuesInFlags returns what a command line, and the environment's TF_CLI_ARGS and its kin, give to variables and
// to the backend: pairs of name=value, and files, which are relative to where the tool runs.
func ValuesInFlags(args, environ []string) (pairs, files []string) {
	for _, line := range append(cliArgsIn(environ), args) {
		pairs = append(pairs, FlagValues(line, "var")...)
		files = append(files, FlagValues(line, "var-file")...)
		for _, item := range FlagValues(line, "backend-config") {
			if strings.Contains(item, "=") {
				pairs = append(pairs, item)
			} else {
				files = append(files, item)
			}
		}
	}
	return pairs, files
}

// cliArgsIn returns the arguments of each variable that has some for a command.
func cliArgsIn(environ []string) [][]string {
	var lines [][]string
	for _, entry := range environ {
		if name, text, _ := strings.Cut(entry, "="); strings.HasPrefix(name, cliArgs) {
			args, _ := shellwords.Parse(text) // the tool reports what it cannot read
			lines = append(lines, args)
		}
	}
	return lines
}

// FlagValues returns what a flag of the tool's is given, in either of its forms.
func FlagValues(args []string, flag string) []string {
	var values []string
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case name != "-"+flag && name != "--"+flag:
		case hasValue:
			values = append(values, value)
		case i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}

// SplitVariables takes -var and -var-file, with their values and in their order, apart from the other arguments.
func SplitVariables(args []string) (variables, others []string) {
	wantsValue := false
	for _, arg := range args {
		name, _, hasValue := strings.Cut(arg, "=")
		flag := strings.TrimLeft(name, "-")
		isVariable := !wantsValue && flag != name && (flag == "var" || flag == "var-file")
		if isVariable || wantsValue {
			variables = append(variables, arg)
		} else {
			others = append(others, arg)
		}
		wantsValue = isVariable && !hasValue
	}
	return variables, others
}

// passVariables gives the variables to the commands for which terraform-exec has no option. Backends, module sources and
// encryption may use them. ofPlan are those that only the plan would get.
func (r *Runner) passVariables(ofPlan []string) {
	var commands []string
	if r.Binary.atLeast("1.15", "1.8") {
		r.addCLIArgs("init", r.variableArgs()...)
		commands = append(commands, "show", "state_rm", "state_pull", "providers_schema")
	}
	if r.Binary.CanQuery() {
		commands = append(commands, "query")
	}
	if r.Binary.Name == Tofu && r.Binary.atLeast("", "1.8") {
		commands = append(commands, "force_unlock")
	}
	for _, command := range commands {
		r.addCLIArgs(command, ofPlan...)
		r.addCLIArgs(command, r.variableArgs()...)
	}
}

func (r *Runner) variableArgs() []string {
	var args []string
	for _, file := range r.settings.VarFiles {
		args = append(args, "-var-file="+file)
	}
	for _, assignment := range r.settings.Vars {
		args = append(args, "-var="+assignment)
	}
	return args
}

// addCLIArgs passes arguments to a command through the environment, quoted as for a shell.
func (r *Runner) addCLIArgs(command string, args ...string) {
	for _, arg := range args {
		r.env[cliArgs+"_"+command] += " " + shellescape.Quote(arg)
	}
}
