package publish

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

func TestWhenACommentIsWritten(t *testing.T) {
	for _, c := range []struct {
		mode         CommentMode
		state        result.State
		exists, want bool
	}{
		{CommentAlways, result.StateNoChanges, false, true},
		{CommentNever, result.StateDenied, true, false},
		{CommentChanges, result.StateNoChanges, false, false},
		{CommentChanges, result.StateNoChanges, true, true},
		{CommentChanges, result.StateError, false, true},
	} {
		if got := c.mode.writes(c.state, c.exists); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestARunForAnOlderHeadIsOutdated(t *testing.T) {
	event := &actions.Workflow{PullRequest: 1, HeadSHA: "old"}
	for name, c := range map[string]struct {
		pull github.PullRequest
		want bool
	}{
		"the same head":             {github.PullRequest{Number: 1, HeadSHA: "old"}, false},
		"a newer head":              {github.PullRequest{Number: 1, HeadSHA: "new"}, true},
		"merged":                    {github.PullRequest{Number: 1, HeadSHA: "old", Merged: true}, true},
		"another one, by pr-number": {github.PullRequest{Number: 2, HeadSHA: "new"}, false},
	} {
		if got := isOutdated(event, &c.pull); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhatTellsTwoCommentsApart(t *testing.T) {
	plain := Identity{Command: result.CommandPlan, Directories: []string{"."}, BackendConfig: []string{"key=prod", "password=one"}}
	for name, c := range map[string]struct {
		edit    func(*Identity)
		differs bool
	}{
		"the directory":        {func(i *Identity) { i.Directories = []string{"a"} }, true},
		"the state":            {func(i *Identity) { i.BackendConfig = []string{"key=test", "password=one"} }, true},
		"the tool":             {func(i *Identity) { i.Tool = terraform.Tofu }, true},
		"a rotated credential": {func(i *Identity) { i.BackendConfig = []string{"key=prod", "password=two"} }, false},
	} {
		edited := plain
		c.edit(&edited)
		if got := edited.ID() != plain.ID(); got != c.differs {
			t.Errorf("%s: the ids differ: %t", name, got)
		}
	}
	oneJob := Identity{Roots: []string{"changed"}, Tool: terraform.Tofu, WholeRepository: true}
	if matrix := (Identity{WholeRepository: true}); oneJob.ID() != matrix.ID() {
		t.Error("one job and a matrix do not share their comment")
	}
}
