package gate

import (
	"strings"
	"testing"
)

func TestWhichCheckoutsMayBePlannedForAPullRequest(t *testing.T) {
	own := OwnCode{Number: 7, Repositories: []string{"acme/app", "someone/app-fork"}}
	itself := Inspected{Commit: "a", HoldsHead: true}
	target := Inspected{Commit: "b", Origin: "Acme/App"}
	infra := Inspected{Commit: "c", Origin: "acme/infra"}
	const wrongCommit = "ref: refs/pull/7/merge"
	for name, c := range map[string]struct {
		planned, main Inspected
		refusal       string
	}{
		"its own":                             {itself, itself, ""},
		"no git":                              {Inspected{}, Inspected{}, ""},
		"the target":                          {target, target, wrongCommit},
		"the target, beside its own":          {target, itself, wrongCommit},
		"another branch of its fork":          {Inspected{Commit: "d", Origin: "someone/app-fork"}, itself, wrongCommit},
		"a commit of unknown origin":          {Inspected{Commit: "e"}, itself, wrongCommit},
		"another repository, beside its own":  {infra, itself, ""},
		"another repository, and no other":    {infra, infra, "Check the pull request out first"},
		"another repository, with the target": {infra, target, "Check the pull request out first"},
	} {
		t.Run(name, func(t *testing.T) {
			err := own.WhyNot("dir", c.planned, c.main)
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
		})
	}
}
