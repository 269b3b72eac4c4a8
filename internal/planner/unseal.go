package planner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Unsealed is the authenticated content of a SealedFile.
type Unsealed struct {
	name  string
	parts []bundle.Root
}

// Open authenticates the file and unpacks it in memory.
func (f SealedFile) Open() (*Unsealed, error) {
	file, err := os.Open(f.Dir.Abs(f.Name))
	if err != nil {
		return nil, fmt.Errorf("open the sealed plan %s: %w. Download the artifact to that path first", prose.Code(f.Name), workdir.Cause(err))
	}
	defer file.Close()
	parts, err := bundle.Open(file, f.Key)
	if err != nil {
		return nil, refuseFile(f.Name, err)
	}
	return &Unsealed{name: f.Name, parts: parts}, nil
}

// Roots names the roots that it has a part for.
func (u *Unsealed) Roots() []string {
	names := make([]string, len(u.parts))
	for i := range u.parts {
		names[i] = u.parts[i].Root
	}
	return names
}

// HasPreview reports whether a root had only a preview, and so has no saved plan. A nil Unsealed has none.
func (u *Unsealed) HasPreview(root string) bool {
	return u != nil && slices.ContainsFunc(u.parts, func(part bundle.Root) bool { return part.Root == root && part.IsPreview })
}

// RecordOf returns what a root's preview showed, or nil.
func (u *Unsealed) RecordOf(root string) *result.Record {
	if i := slices.Index(u.Roots(), root); i >= 0 {
		return u.parts[i].Record
	}
	return nil
}

// SavedPlan is one root's part, matched to a working directory.
type SavedPlan struct {
	part bundle.Root
	dir  *WorkingDir
}

// Match finds the root's part and checks what can be checked before Init. Only
// then does it write the lock file that the plan was made with.
func (u *Unsealed) Match(d *WorkingDir, commit string, flags review.Flags) (SavedPlan, error) {
	i := slices.Index(u.Roots(), d.root.Name)
	if i < 0 {
		return SavedPlan{}, result.Failf(result.ReasonPlanChanged,
			"The sealed plan is for %s, not for %s. Give both jobs the same root, `workspace` and `var-file`.",
			prose.Codes(u.Roots(), 5), prose.Code(d.root.Name))
	}
	part := u.parts[i]
	here := sealBinding(d, commit, flags)
	if bytes.Equal(d.committedLock, part.LockFile.Data) { // the plan was made in this very checkout
		here.Lock = part.Lock
	}
	if err := part.Refusal(here); err != nil {
		return SavedPlan{}, err
	}
	if err := bundleDirs(d).Check(part.Made); err != nil && !d.isUnit() { // Restore checks a unit's, in its cache
		return SavedPlan{}, refuseFile(u.name, err)
	}
	if len(part.LockFile.Data) > 0 {
		if err := os.WriteFile(filepath.Join(d.path, roots.LockFile), part.LockFile.Data, 0o644); err != nil {
			return SavedPlan{}, result.WithReason(result.ReasonInput, err)
		}
	}
	return SavedPlan{part: part, dir: d}, nil
}

// Restore checks what only Init could tell, and puts the plan and its files in place.
func (s SavedPlan) Restore(ctx context.Context) (Planned, error) {
	if err := ctx.Err(); err != nil {
		return Planned{}, err
	}
	here := sealBinding(s.dir, s.part.Commit, s.part.Flags)
	here.Lock = s.part.Lock // Match has checked these three
	if err := s.part.Refusal(here); err != nil {
		return Planned{}, err
	}
	replaced := replacedFiles{options: s.dir.options}
	if err := s.writeFiles(&replaced); err != nil {
		return Planned{}, result.Failf(result.ReasonPlan, "unpack the sealed plan: %v", err)
	}
	planned, err := show(ctx, s.dir)
	if err != nil {
		return Planned{}, result.WithReason(result.ReasonPlan, err)
	}
	planned.Flags = s.part.Flags
	planned.Warnings = replaced.warnings()
	return withCoverage(planned, plan.Origin{Watched: true})
}

func (s SavedPlan) writeFiles(replaced *replacedFiles) error {
	if err := bundleDirs(s.dir).Restore(s.part.Made, replaced.keep); err != nil {
		return err
	}
	return os.WriteFile(s.dir.planFile, s.part.Plan.Data, 0o600)
}

func refuseFile(name string, why error) error {
	return result.Failf(result.ReasonNotReviewed, "Nothing was applied: %s is refused, because %v. Plan again.", prose.Code(name), why)
}
