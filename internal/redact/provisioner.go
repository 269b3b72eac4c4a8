package redact

import (
	"regexp"

	"github.com/tfwarden/tfwarden/internal/result"
)

var (
	// ranCommand matches the summary of a diagnostic that quotes a command and its output:
	// a provisioner's, or that of the local provider's action or data source.
	ranCommand = regexp.MustCompile(`provisioner error$|^Command Execution Failed$`)
	exitStatus = regexp.MustCompile(`(?:': exit status|exited with status|Error Message: exit status) (\d+)\b`)
)

// withoutCommand withholds a command and its output, which hold in clear even the values that no plan knows.
func withoutCommand(d result.Diagnostic) result.Diagnostic {
	if !ranCommand.MatchString(d.Summary) {
		return d
	}
	outcome := "It failed."
	if m := exitStatus.FindStringSubmatch(d.Detail); m != nil {
		outcome = "The command ended with status " + m[1] + "."
	}
	d.Detail = outcome + " Its command and output are never shown, since they can hold secrets. " +
		"To see more, have the command write its output to a file that you keep private, or run it yourself."
	return d
}
