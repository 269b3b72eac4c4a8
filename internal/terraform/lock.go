package terraform

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfwarden/tfwarden/internal/result"
)

// noSuchResource is an address that no state has.
const noSuchResource = "tfwarden_lock_probe.nothing"

// TryLock takes the state's lock without waiting, and gives it back. If it is held,
// the failure is state-locked and LockOf reads the holder from the diagnostics.
//
// No command shows a lock. A dry run of `state rm` takes one, and unlike a plan it
// starts no provider and needs no variable that the backend does not.
func (r *Runner) TryLock(ctx context.Context) error {
	err := r.tf.StateRm(ctx, noSuchResource, tfexec.DryRun(true), tfexec.Lock(true), tfexec.LockTimeout("0s"))
	if err == nil {
		return nil
	}
	// The tool looks for the state only once it has the lock.
	if strings.Contains(string(r.stderr.data), "No state file was found") {
		r.stderr.data = nil
		return nil
	}
	return r.failure(ctx, result.ReasonInit, "state rm -dry-run", err)
}

// ForceUnlock asks the backend to release a lock. Do not rely on the ID: Terraform
// does not send it to an http backend. Nor on success: that is also what an http
// backend without unlock_address gives.
func (r *Runner) ForceUnlock(ctx context.Context, id string) error {
	if err := r.tf.ForceUnlock(ctx, id); err != nil {
		return r.failure(ctx, result.ReasonStateLocked, "force-unlock", err)
	}
	return nil
}
