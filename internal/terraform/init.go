package terraform

import (
	"context"
	"io"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Init installs modules and providers and configures the backend.
func (r *Runner) Init(ctx context.Context) error {
	// Without -reconfigure, a folder that was initialised for another environment stops init.
	flags := []tfexec.InitOption{tfexec.Reconfigure(len(r.settings.BackendConfig) > 0)}
	for _, config := range r.settings.BackendConfig {
		flags = append(flags, tfexec.BackendConfig(config))
	}
	// terraform-exec asks for the version when it first needs it. Now is cheapest:
	// once providers are installed, the tool checksums them to answer.
	if _, _, err := r.tf.Version(ctx, false); err != nil {
		return r.failure(ctx, result.ReasonInit, "version", err)
	}
	r.tf.SetStdout(lineWriter(r.logDownload))
	defer r.tf.SetStdout(io.Discard)
	stopHeartbeat := r.heartbeat(func() string { return "Still initialising" })
	defer stopHeartbeat()

	if err := r.tf.Init(ctx, flags...); err != nil {
		return r.failure(ctx, result.ReasonInit, "init", err)
	}
	return r.checkWorkspace()
}

// logDownload passes on a line of init's that announces a provider or a module.
func (r *Runner) logDownload(line []byte) {
	text := strings.TrimSpace(string(line))
	if strings.HasPrefix(text, "- Installing") || strings.HasPrefix(text, "Downloading") {
		r.settings.Progress(strings.TrimPrefix(text, "- "))
	}
}
