package command

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// sources says where in the repository a root's resources are written.
type sources struct {
	tree    *roots.Tree
	dir     workdir.Dir
	change  change.Change
	several bool
	top     string // of the repository
	// url returns that of the repository's files at the commit that a root's directory has, or "".
	url func(ctx context.Context, dir string) string
}

func newSources(ctx context.Context, s *setup, several bool) sources {
	w := s.host.Workflow
	checkout := s.change.Checkout
	url := func(context.Context, string) string { return "" }
	if w.Active && w.Repository != "" {
		commit := checkout.Commit(ctx)
		pushed := commit
		if !slices.Contains([]string{w.SHA, w.HeadSHA}, commit) && w.Event != "issue_comment" && w.Event != "pull_request_target" {
			pushed = w.SHA // the job has made one on top
		}
		url = func(ctx context.Context, dir string) string {
			if pushed == "" || cmp.Or(s.git(s.dir.Abs(dir)).Commit(ctx, "HEAD"), commit) != commit { // another repository's
				return ""
			}
			return w.ServerURL + "/" + w.Repository + "/blob/" + pushed
		}
	}
	return sources{tree: s.tree, dir: s.dir, change: s.change, several: several, top: repositoryTop(s), url: url}
}

// repositoryTop is where the paths of links and annotations start. It is absolute.
func repositoryTop(s *setup) string {
	if folder := s.change.Checkout.Folder; folder != "." {
		return s.dir.Abs(folder)
	}
	return s.dir.Top()
}

// inRepository takes a file from the top of the workspace, which may have the checkout in a folder.
func inRepository(s *setup, file string) string {
	if file == "" {
		return ""
	}
	return workdir.Relative(repositoryTop(s), filepath.Join(s.dir.Top(), file))
}

// locate gives each change of a root its block, or else the call of the module that has it.
func (src sources) locate(ctx context.Context, r *rootRun) {
	installed := r.dir.Installed()
	for i := range r.draft.Changes {
		c := &r.draft.Changes[i]
		if steps := src.tree.Blocks().Trail(r.root.Path, c.Address, installed).Steps; len(steps) > 0 {
			block := steps[len(steps)-1][0]
			c.Source = src.at(block.File, block.Line, block.EndLine)
		}
	}
	if len(r.draft.Changes) > 0 {
		r.draft.SourceURL = src.url(ctx, r.root.Path)
	}
}

// at takes a file from the run's directory.
func (src sources) at(file string, line, endLine int) result.Source {
	file = workdir.Relative(src.top, src.dir.Abs(file))
	return result.Source{File: file, Line: line, EndLine: endLine}
}

// subject is a root as a check examines it.
func (src sources) subject(r *rootRun, planned planner.Planned) gate.Subject {
	return gate.Subject{
		Dir:         r.root.Path,
		IsAlone:     !src.several,
		Source:      src.at,
		Tool:        r.dir.Tool(),
		Unformatted: r.dir.Unformatted,
		Installed:   r.dir.Installed(),
		Changes:     r.draft.Changes,
		PlanJSON:    planned.JSON,
	}
}

// providerChanges words what the change does to the root's lock file. It does without what it cannot read.
func (src sources) providerChanges(ctx context.Context, root roots.Root) []string {
	file := path.Join(root.Path, roots.LockFile)
	changed, _ := src.change.Files.SinceBase(ctx)
	if status, differs := changed[file]; !differs || status != change.Edited {
		return nil
	}
	base, _ := src.change.Bases.Base(ctx) // the listing came from it
	fork, _ := src.change.Bases.ForkPoint(ctx, base)
	before, _ := src.change.Contents.File(ctx, fork, file)
	after, _ := os.ReadFile(src.dir.Abs(file))
	var texts []string
	for _, c := range roots.VersionChanges(before.Content, after) {
		texts = append(texts, "The provider "+prose.Code(c.Provider)+" goes from "+prose.Code(c.From)+" to "+prose.Code(c.To)+".")
	}
	return texts
}
