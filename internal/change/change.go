// Package change says what a run is about: which branch it is on, what it is
// compared with, which files differ, and which pull requests brought them.
//
// ChooseBase and Trusted decide. The types fetch, from git where it knows and
// else from GitHub, each thing at most once and only when it is asked for. They
// are safe for concurrent use.
package change

import (
	"cmp"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Options say where to look, and hold the inputs that overrule the event.
type Options struct {
	Base        string
	PullRequest int
	Policies    []string // the files and folders that judge every root

	Workflow *actions.Workflow
	Dir      workdir.Dir
	Folder   string // the checkout's, from Finder
	Git      func(dir string) git.Reader
	GitHub   *github.Client // nil without a token
	Trust    *Trust
	Log      *runlog.Log
	Notices  *runlog.Notices
}

// Change is the sources of knowledge about one run.
type Change struct {
	Checkout    *Checkout
	PullRequest *PullRequest
	Bases       *Bases
	Runs        *Runs
	Files       *Files
	Contents    *Contents
	Merges      *Merges
}

// New connects the sources. It asks nothing yet.
func New(o Options) Change {
	repo := o.Git(o.Dir.Abs(o.Folder))
	checkout := &Checkout{Folder: o.Folder, repo: repo, workflow: o.Workflow}
	pull := &PullRequest{Number: cmp.Or(o.PullRequest, o.Workflow.PullRequest), github: o.GitHub}
	runs := &Runs{workflow: o.Workflow, github: o.GitHub, notices: o.Notices}
	bases := &Bases{
		given:    o.Base,
		workflow: o.Workflow,
		repo:     repo,
		github:   o.GitHub,
		checkout: checkout,
		pull:     pull,
		trust:    o.Trust,
		log:      o.Log,
		runs:     runs,
	}
	list := lister{dir: o.Dir, repo: repo, github: o.GitHub, checkout: checkout, bases: bases}
	// What a job's earlier steps generate is no part of the change, and only a full clone would show it.
	list.withUntracked = !o.Workflow.Active || o.Workflow.Act || o.Base != ""
	if pull.Number != 0 && o.Base == "" && o.Workflow.Event != "push" && o.Workflow.Event != "merge_group" {
		list.pull = pull
		list.head = o.Workflow.HeadSHA
	}
	files := &Files{
		policies: o.Dir.Clean(o.Policies...),
		workflow: o.Workflow,
		github:   o.GitHub,
		lister:   list,
		checkout: checkout,
		bases:    bases,
		runs:     runs,
	}
	return Change{
		Checkout:    checkout,
		PullRequest: pull,
		Bases:       bases,
		Runs:        runs,
		Files:       files,
		Contents:    &Contents{dir: o.Dir, git: o.Git, github: o.GitHub},
		Merges:      &Merges{workflow: o.Workflow, github: o.GitHub, checkout: checkout, pull: pull, bases: bases},
	}
}
