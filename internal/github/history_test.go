package github_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestRunHistory(t *testing.T) {
	server, client := start(t)
	first := server.AddRun(fakegithub.Run{HeadSHA: "too old", Conclusion: "failure"})
	second := server.AddRun(fakegithub.Run{HeadSHA: "green", Conclusion: "success"})
	server.AddRun(fakegithub.Run{HeadSHA: "twice", Conclusion: "failure"})
	server.AddRun(fakegithub.Run{HeadSHA: "cancelled", Conclusion: "cancelled"})
	server.AddRun(fakegithub.Run{HeadSHA: "twice", Conclusion: "failure"})
	server.AddRun(fakegithub.Run{HeadSHA: "other workflow", Conclusion: "success", WorkflowID: 2})
	server.AddRun(fakegithub.Run{HeadSHA: "other branch", Conclusion: "success", Branch: "dev"})
	server.AddRun(fakegithub.Run{HeadSHA: "other event", Conclusion: "success", Event: "schedule"})
	server.AddRun(fakegithub.Run{HeadSHA: "going"})
	current := server.AddRun(fakegithub.Run{HeadSHA: "current"})
	server.AddRun(fakegithub.Run{HeadSHA: "same second", Conclusion: "success", CreatedAt: server.Now()})
	server.AddRun(fakegithub.Run{HeadSHA: "newest"})

	history, err := client.RunHistory(t.Context(), current, "main")
	testkit.NoError(t, err)
	testkit.Equal(t, history, github.RunHistory{
		LastGreen:      "green",
		SinceGreen:     []string{"going", "twice", "cancelled"},
		EarlierIsGoing: true,
		BeforeGreen:    []string{"too old"},
		Later:          []github.Run{{HeadSHA: "newest"}, {HeadSHA: "same second", Ended: true}},
	})
	testkit.Equal(t, len(server.Requests()), 2)

	for id, want := range map[int64][]string{first: nil, second: {"too old"}} {
		history, err = client.RunHistory(t.Context(), id, "main")
		testkit.NoError(t, err)
		testkit.Equal(t, history.LastGreen, "")
		testkit.Equal(t, history.SinceGreen, want)
	}
}

func TestAGreenRunFarBackCostsOneFilteredRequest(t *testing.T) {
	server, client := start(t)
	server.AddRun(fakegithub.Run{HeadSHA: "green", Conclusion: "success"})
	for i := range 1200 {
		server.AddRun(fakegithub.Run{HeadSHA: fmt.Sprint(i), Conclusion: "failure"})
	}
	current := server.AddRun(fakegithub.Run{HeadSHA: "current"})
	for range 120 {
		server.AddRun(fakegithub.Run{HeadSHA: "later", Conclusion: "success"})
	}
	history, err := client.RunHistory(t.Context(), current, "main")
	testkit.NoError(t, err)
	testkit.Equal(t, history.LastGreen, "") // the index does not have it yet
	testkit.Equal(t, len(server.Requests()), 5)

	server.Advance(fakegithub.SearchLag)
	history, err = client.RunHistory(t.Context(), current, "main")
	testkit.NoError(t, err)
	testkit.Equal(t, history.LastGreen, "green")
	testkit.Equal(t, len(history.SinceGreen), 179)
	testkit.Equal(t, len(history.Later), 120)
}

// mergeEach merges so many pull requests into main, the highest number first.
func mergeEach(server *fakegithub.Server, count int) (commits []string, numbers []int) {
	for number := count + 1; number > 1; number-- {
		commit := fmt.Sprint("merge", number)
		server.AddPullRequest(fakegithub.PullRequest{Number: number})
		server.Merge(number, commit)
		commits = append(commits, commit)
		numbers = append(numbers, number)
	}
	return commits, numbers
}

func mergedNumbers(t *testing.T, client *github.Client, commits []string) []int {
	t.Helper()
	pulls, err := client.Merged(t.Context(), "main", commits, true)
	testkit.NoError(t, err)
	var numbers []int
	for _, pull := range pulls {
		numbers = append(numbers, pull.Number)
	}
	return numbers
}

func TestMergedHasABoundedCost(t *testing.T) {
	for _, c := range []struct{ commits, found, requests int }{
		{0, 0, 0}, {1, 1, 1}, {10, 10, 10}, {11, 11, 2}, {150, 150, 3}, {1200, 300, 4},
	} {
		server, client := start(t)
		commits, numbers := mergeEach(server, 1200)
		got := mergedNumbers(t, client, commits[len(commits)-c.commits:])
		testkit.Equal(t, got, append([]int(nil), numbers[len(numbers)-c.found:]...))
		testkit.Equal(t, len(server.Requests()), c.requests)
	}
}

func TestMergedWaitsForTheNewestAndKeepsTheOrderOfTheCommits(t *testing.T) {
	for _, count := range []int{3, 30} {
		server, client := start(t)
		commits, numbers := mergeEach(server, count)
		server.AddComment(numbers[0], "ana", "the oldest is updated last")
		server.SetLag(numbers[count-1], fakegithub.Lag{Missing: 1, NullMergeCommit: 1})
		testkit.Equal(t, mergedNumbers(t, client, append([]string{"pushed directly"}, commits...)), numbers)
	}
}

func TestMergedDoesNotTrustTheFiltersOfAList(t *testing.T) {
	server, client := start(t)
	commits, numbers := mergeEach(server, 11)
	server.Faults.Inject(faults.Rule{Path: "/infra/pulls", Reply: faults.Respond(http.StatusOK, `[
		{"number": 70, "state": "open", "merge_commit_sha": "merge3", "base": {"ref": "main"}},
		{"number": 71, "state": "closed", "merge_commit_sha": "merge4", "base": {"ref": "main"}},
		{"number": 72, "merged_at": "2025-01-01T00:00:00Z", "merge_commit_sha": "merge5", "base": {"ref": "dev"}}
	]`)})
	testkit.Equal(t, mergedNumbers(t, client, commits), numbers[10:])
}
