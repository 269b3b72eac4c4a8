package guard

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/config"
)

// stateDigits is how much of a state's digest an entry is printed with.
const stateDigits = 8

// printedReason is how entries named their pull request before they had a key for it.
var printedReason = regexp.MustCompile(`^intended in pull request (\d+)\b`)

// PullRequestOf returns the pull request that an entry is for, or 0 if it names none.
func PullRequestOf(entry config.Consent) int {
	if m := printedReason.FindStringSubmatch(entry.Reason); m != nil && entry.PullRequest == 0 {
		number, _ := strconv.Atoi(m[1]) // one too large is no pull request's
		return number
	}
	return entry.PullRequest
}

// ForPullRequests spends the entries that name any other pull request. A revert
// can bring back an old entry, which the base lacks and which would else look new.
func (r Rules) ForPullRequests(numbers []int) Rules {
	return r.spend(func(entry config.Consent) bool {
		number := PullRequestOf(entry)
		return number != 0 && !slices.Contains(numbers, number)
	})
}

// OnlyOf spends every entry that does not name the pull request. With 0 it spends them all.
func (r Rules) OnlyOf(number int) Rules {
	return r.spend(func(entry config.Consent) bool { return number == 0 || PullRequestOf(entry) != number })
}

// WithoutPullRequests spends the entries that name one of these.
func (r Rules) WithoutPullRequests(numbers []int) Rules {
	return r.spend(func(entry config.Consent) bool { return slices.Contains(numbers, PullRequestOf(entry)) })
}

// Without spends those entries.
func (r Rules) Without(entries []config.Consent) Rules {
	r.Former = slices.Concat(r.Former, entries)
	return r.spend(func(entry config.Consent) bool { return slices.Contains(entries, entry) })
}

func (r Rules) spend(isSpent func(config.Consent) bool) Rules {
	fresh := r.Fresh
	r.Fresh = nil
	r.Spent = slices.Clone(r.Spent)
	for _, entry := range fresh {
		if isSpent(entry) {
			r.Spent = append(r.Spent, entry)
		} else {
			r.Fresh = append(r.Fresh, entry)
		}
	}
	return r
}

// isForState reports whether an entry counts for the state with that digest.
func isForState(entry config.Consent, location string) bool {
	return strings.HasPrefix(location, entry.State)
}
