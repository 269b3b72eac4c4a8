package planner

import (
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// setupWarnings are the risks that show without another run of the tool.
func setupWarnings(b terraform.Backend, inWorkflow, lockFileIsNew bool) []string {
	var warnings []string
	add := func(holds bool, text string) {
		if holds {
			warnings = append(warnings, text)
		}
	}
	add(b.Type == "local" && inWorkflow, "The state is a local file, which the runner throws away. Configure a remote backend.")
	add(b.Type == "s3" && !b.Has("use_lockfile") && !b.Has("dynamodb_table"),
		"The S3 backend does not lock the state, so two applies can corrupt it. Set `use_lockfile = true`.")
	add(b.Type == "s3" && !b.Has("encrypt") && !b.Has("kms_key_id") && !b.Has("sse_customer_key"),
		"The S3 backend does not ask for encryption, and a state holds secrets. Set `encrypt = true`.")
	add(lockFileIsNew, "The root has no committed `"+roots.LockFile+"`, so provider versions can change between review and apply. Commit it.")
	return warnings
}
