package pipeline

import (
	"context"
	"os"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

const lockFile = ".terraform.lock.hcl"

// readLock returns the root's lock file, or nil.
func (j *job) readLock() []byte {
	data, _ := os.ReadFile(filepath.Join(j.dir(), lockFile))
	return data
}

// checkFormat denies a root with unformatted files. The plan still runs, so
// that one round of review can see both.
func (j *job) checkFormat(ctx context.Context) error {
	if !j.FmtCheck || j.Command != result.CommandPlan {
		return nil
	}
	files, err := j.runner.Unformatted(ctx)
	for _, file := range files {
		j.out.Diagnostics = append(j.out.Diagnostics, result.Diagnostic{Error: true, Summary: "Not formatted", File: j.place(file)})
	}
	if len(files) > 0 {
		j.out.Guard.Denials = append(j.out.Guard.Denials,
			"`fmt-check` found "+prose.Plural(len(files), "unformatted file")+". Run `"+string(j.runner.Binary.Name)+" fmt` and commit.")
	}
	return err
}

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
	add(lockFileIsNew, "The root has no committed `"+lockFile+"`, so provider versions can change between review and apply. Commit it.")
	return warnings
}
