package github_test

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestInProcess(t *testing.T) {
	server := fakegithub.NewInProcess(t, fakegithub.Options{})
	client := connectWith(t, server, fakegithub.Token, httpx.Policy{Pace: testkit.NoWait, Transport: server.Transport()})
	number := server.AddPullRequest(fakegithub.PullRequest{})
	server.Retarget(number, "release")
	server.Close(number)
	pull, err := client.PullRequest(t.Context(), number)
	testkit.NoError(t, err)
	testkit.Equal(t, pull.BaseRef, "release")
	testkit.Equal(t, pull.Open || pull.Merged, false)

	server.Faults.Inject(faults.Rule{Kind: faults.DropAfter})
	_, err = client.CreateComment(t.Context(), number, "hello")
	testkit.NoError(t, err)
	testkit.Equal(t, server.Faults.Fired(), 1)
	testkit.Equal(t, len(server.Comments(number)), 1)
}
