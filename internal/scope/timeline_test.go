package scope

import (
	"strconv"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// since compares now with the earlier commits, which are named 1, 2 and so on from the newest.
func since(now string, earlier ...string) Departures {
	var left timeline
	for i, before := range earlier {
		left.add(findDepartures(states(before), states(now)), strconv.Itoa(i+1))
	}
	return left.Departures
}

func TestEachStateThatIsLeftKnowsWhenTheNextOneWas(t *testing.T) {
	for keys, want := range map[string]string{
		"now a":       "a since 1, next since ",
		"now b b a":   "b since 1, next since ; a since 3, next since 1",
		"now now a":   "a since 2, next since ",
		"now b now a": "b since 1, next since ; a since 3, next since 2",
		"now b c b a": "b since 1, next since ; c since 2, next since 1; a since 4, next since 3",
	} {
		var commits []string
		for key := range strings.FieldsSeq(keys) {
			commits = append(commits, "app s3 key="+key)
		}
		var got []string
		for _, move := range since(commits[0], commits[1:]...).Moves {
			got = append(got, move.From.Backend.Settings["key"].AsString()+" since "+move.Since+", next since "+move.NextSince)
		}
		testkit.Equal(t, strings.Join(got, "; "), want)
	}
}

func TestARootThatStoodBesideADeletedOneIsNoNewcomer(t *testing.T) {
	const (
		net = "net s3 key=net"
		dns = "dns s3 key=dns"
	)
	testkit.Equal(t, len(since(net, dns).Removed[0].Newcomers), 1)
	testkit.Equal(t, len(since(net, dns, dns+";"+net).Removed[0].Newcomers), 0)
}

func TestEachEarlierNameKnowsWhenTheNextOneWas(t *testing.T) {
	var got []string
	for _, rename := range since("c s3 key=k", "b s3 key=k", "b s3 key=k", "a s3 key=k").Renames {
		got = append(got, rename.From.Root.Name+" since "+rename.Since+", next since "+rename.NextSince)
	}
	testkit.Equal(t, got, []string{"b since 1, next since ", "a since 3, next since 1"})
}
