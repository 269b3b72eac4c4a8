package review

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

const testKey Key = "Yw3n0x+Qk1m8Zr5uT2vB7cJ4dF6gH9sL"

func fingerprintOf(t testing.TB, planJSON string, key Key) Fingerprint {
	t.Helper()
	p, err := plan.Read(strings.NewReader(planJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	return FingerprintOf(p, key, volatile.Effects{})
}

func TestWhatTheFingerprintCovers(t *testing.T) {
	base := testkit.PlanOf([]testkit.Change{
		{Address: "a_b.edit", Actions: "update", Before: `{"id":"e","size":1,"kept":"k","etag":"old","tags":null,"pw":"secret-one"}`,
			After: `{"id":"e","size":2,"kept":"k","tags":{},"pw":"secret-two"}`, Unknown: `{"etag":true}`, AfterMask: `{"pw":true}`},
		{Address: "a_b.copy", Actions: "create", After: `{"url":"x://secret-two"}`},
		{Address: "a_b.moved", Actions: "no-op", Before: `{"kept":"k"}`, After: `{"kept":"k"}`, Extra: `"previous_address":"a_b.from",`},
		{Address: "a_b.swap", Actions: "delete,create", Before: `{"kept":"k","zone":1}`, After: `{"kept":"k","zone":2}`},
		{Address: "a_b.gone", Actions: "delete", Before: `{"id":"first","rows":10}`},
	})
	for name, c := range map[string]struct {
		from, to       string
		unkeyed, keyed bool // whether the fingerprint changes
	}{
		"a new value":             {`"size":2`, `"size":3`, true, true},
		"an old value":            {`"size":1`, `"size":0`, true, true},
		"an action":               {`["update"]`, `["delete","create"]`, true, true},
		"an address":              {`a_b.copy`, `a_b.other`, true, true},
		"a destroyed object's id": {`"first"`, `"second"`, true, true},
		"an unknown mark":         {`{"etag":true}`, `{"etag":true,"kept":true}`, true, true},
		"a move":                  {`{"address":"a_b.edit"`, `{"previous_address":"a_b.was","address":"a_b.edit"`, true, true},
		"an output": {`"errored"`,
			`"output_changes":{"o":{"actions":["create"],"after":1,"after_sensitive":false}},"errored"`, true, true},
		"a secret, and its copy":       {`secret-two`, `secret-six`, false, true},
		"a secret that stays the same": {`secret-two`, `secret-one`, true, true},
		"an unchanged attribute":       {`"kept":"k"`, `"kept":"l"`, false, false},
		"what is destroyed":            {`"rows":10`, `"rows":11`, false, false},
		"what becomes unknown":         {`"old"`, `"older"`, false, false},
		"null against empty":           {`"tags":null`, `"tags":{}`, false, false},
		"the time":                     {`"errored"`, `"timestamp":"now","errored"`, false, false},
	} {
		other := strings.ReplaceAll(base, c.from, c.to)
		for key, want := range map[Key]bool{"": c.unkeyed, testKey: c.keyed} {
			if got := fingerprintOf(t, base, key).Sum != fingerprintOf(t, other, key).Sum; got != want || other == base {
				t.Errorf("%s, keyed %v: the fingerprint changes: %v", name, key != "", got)
			}
		}
	}
}

func TestOnlyASecretsOwnCharactersAreLeftOut(t *testing.T) {
	planWith := func(after string) string {
		return testkit.PlanOf([]testkit.Change{
			{Address: "a_b.source", Actions: "create", After: `{"account":"111122223333"}`, AfterMask: `{"account":true}`},
			{Address: "a_b.copy", Actions: "update", Before: `{"text":"none"}`, After: after},
		})
	}
	for name, after := range map[string]string{
		"a string":        `{"text":"arn:aws:iam::111122223333:role/reader"}`,
		"a JSON document": `{"text":"{\"Principal\":\"111122223333\",\"Action\":\"reader\"}"}`,
		"a key":           `{"text":{"111122223333/reader":1}}`,
	} {
		base := planWith(after)
		sum := fingerprintOf(t, base, "").Sum
		if fingerprintOf(t, strings.ReplaceAll(base, "reader", "admin"), "").Sum == sum {
			t.Errorf("%s: the digest is blind to what stands around the secret", name)
		}
		if fingerprintOf(t, strings.ReplaceAll(base, "111122223333", "999988887777"), "").Sum != sum {
			t.Errorf("%s: the digest lets one guess the secret", name)
		}
	}
}

// A change here makes every open pull request's record worthless. No secret is
// copied in these plans, so every version digests them alike.
func TestFingerprintsAreStableAcrossReleases(t *testing.T) {
	for line := range strings.Lines(testkit.Read(t, testkit.Path("testdata/formats/fingerprints-v1.txt"))) {
		name, _, _ := strings.Cut(line, " ")
		planJSON := testkit.Read(t, testkit.Plan(name))
		unkeyed := fingerprintOf(t, planJSON, "")
		keyed := fingerprintOf(t, planJSON, testKey)
		for version := 1; version <= recordVersion; version++ {
			record := &result.Record{Version: version}
			if got := fmt.Sprintln(name, unkeyed.asIn(record).Sum, keyed.asIn(record).Sum); got != line {
				t.Errorf("stored is\n%sand version %d now gives\n%s", line, version, got)
			}
		}
	}
}

// changes is a Fingerprint of made-up changes; those that start with "-" destroy.
func changes(names ...string) Fingerprint {
	var p Fingerprint
	for _, name := range names {
		item := Item{Name: name, Digest: "d" + name}
		if strings.HasPrefix(name, "-") {
			item.Destroy = "x" + name
		}
		p.Items = append(p.Items, item)
	}
	p.Sum = digestSet(digests(p.Items))
	return p
}

func recordOf(p Fingerprint, key Key, edit func(*result.Record)) result.Record {
	r := result.Record{Root: "prod", Location: "loc", PullRequest: 1, Branch: "main", Head: "head", Passed: true}
	Fill(&r, p, nil, true, key)
	if edit != nil {
		edit(&r)
	}
	return r
}

func TestDecide(t *testing.T) {
	pull := func(records ...result.Record) Merged {
		return Merged{Number: 1, Head: "head", Branch: "main", Records: records}
	}
	saw := func(names ...string) Merged { return pull(recordOf(changes(names...), "", nil)) }
	odd := func(edit func(*result.Record)) []Merged { return []Merged{pull(recordOf(changes("a", "b"), "", edit))} }
	ab := changes("a", "b")
	for name, c := range map[string]struct {
		fresh  Fingerprint
		merged []Merged
		reason result.Reason
		why    string
	}{
		"the same":                    {changes("a", "-b"), []Merged{saw("-b", "a")}, "", ""},
		"two pull requests":           {changes("a", "-b", "c"), []Merged{saw("a", "-b"), saw("c")}, "", ""},
		"partly applied before":       {changes("b"), []Merged{saw("a", "b")}, "", ""},
		"beside one without a record": {ab, []Merged{pull(), saw("a", "b")}, "", ""},
		"too large, and the same":     {ab, odd(func(r *result.Record) { r.Changes = nil }), "", ""},
		"an old comment and a current": {ab, []Merged{pull(recordOf(changes("z"), "", func(r *result.Record) { r.Head = "old" }),
			recordOf(ab, "", nil))}, "", ""},

		"no pull request":     {ab, nil, result.ReasonNotReviewed, "No merged pull request"},
		"no record":           {ab, []Merged{pull()}, result.ReasonNotReviewed, "it has no plan comment"},
		"a distrusted record": {ab, []Merged{{Doubts: []string{"it is forged"}}}, result.ReasonNotReviewed, "it is forged"},
		"a later commit":      {ab, odd(func(r *result.Record) { r.Head = "old" }), result.ReasonNotReviewed, "a commit was pushed after"},
		"another target":      {ab, odd(func(r *result.Record) { r.Branch = "dev" }), result.ReasonNotReviewed, "another target branch"},
		"from plan-json":      {ab, odd(func(r *result.Record) { r.Fingerprint = "" }), result.ReasonNotReviewed, "own checkout"},
		"records that conflict": {ab, []Merged{pull(recordOf(ab, "", nil), recordOf(changes("a"), "", nil))},
			result.ReasonNotReviewed, "different plans"},
		"a denied plan": {ab, odd(func(r *result.Record) { r.Passed = false }), result.ReasonDenied, "was denied"},
		"a destroy applied before": {changes("-b"), []Merged{{Head: "head", Branch: "main", Records: saw("-b").Records, Applied: true}},
			result.ReasonPlanChanged, "since been applied"},
		"an update applied before": {changes("a"), []Merged{{Head: "head", Branch: "main", Records: saw("a").Records, Applied: true}},
			result.ReasonPlanChanged, "since been applied"},
		"applied with a later one": {changes("a"), []Merged{saw("a"), {Applied: true}}, result.ReasonPlanChanged, "since been applied"},
		"a destroy denied since": {changes("-b"), []Merged{saw("-b"),
			pull(recordOf(changes("-b"), "", func(r *result.Record) { r.Passed = false }))},
			result.ReasonDenied, "or denied"},
		"one more change":         {ab, []Merged{saw("a")}, result.ReasonPlanChanged, ""},
		"only the delete half":    {changes("-b"), []Merged{saw("a", "-b")}, result.ReasonPlanChanged, "together with changes"},
		"too large, and not same": {changes("a"), odd(func(r *result.Record) { r.Changes = nil }), result.ReasonPlanChanged, "too large"},
	} {
		d := Decide(c.fresh, c.merged)
		if d.Reason != c.reason || !strings.Contains(strings.Join(d.Why, " "), c.why) || (len(d.Unreviewed) > 0) != (c.reason != "") {
			t.Errorf("%s: got %+v", name, d)
		}
	}
}

func comment(t testing.TB, records ...result.Record) Comment {
	t.Helper()
	line, err := Encode(records)
	if err != nil {
		t.Fatal(err)
	}
	return Comment{Body: Marker{ID: "ab", Command: result.CommandPlan}.String() + line + "text", UpdatedAt: time.Unix(50, 0)}
}

func TestWhichRecordsAreTrusted(t *testing.T) {
	p := changes("a", "-b")
	edited := func(c Comment) Comment { return Comment{Body: c.Body, Doubt: "edited"} }
	dropLists := func(r *result.Record) {
		r.Changes = nil
		r.Destroys = nil
	}
	good := comment(t, recordOf(p, "", nil))
	for name, c := range map[string]struct {
		comment Comment
		key     Key
		why     string
	}{
		"unsigned":               {good, "", ""},
		"signed, though edited":  {edited(comment(t, recordOf(p, testKey, nil))), testKey, ""},
		"signed, without lists":  {comment(t, recordOf(p, testKey, dropLists)), testKey, ""},
		"unsigned and edited":    {edited(good), "", "edited"},
		"unsigned against a key": {good, testKey, "without `plan-key`"},
		"signed against none":    {comment(t, recordOf(p, testKey, nil)), "", "this run has none"},
		"another key":            {comment(t, recordOf(p, testKey+"x", nil)), testKey, "not signed with this"},
		"a forged head": {comment(t, recordOf(p, testKey, func(r *result.Record) { r.Head = "new" })),
			testKey, "not signed with this"},
		"a forged time": {comment(t, recordOf(p, testKey, func(r *result.Record) { r.Since = time.Unix(1, 0) })),
			testKey, "not signed with this"},
		"a change slipped in": {comment(t, recordOf(p, testKey, func(r *result.Record) { r.Changes = append(r.Changes, "dz") })),
			testKey, "altered"},
		"another pull request's": {comment(t, recordOf(p, "", func(r *result.Record) { r.PullRequest = 2 })), "", "copied"},
		"another backend":        {comment(t, recordOf(p, "", func(r *result.Record) { r.Location = "x" })), "", "another backend"},
		"a newer version":        {Comment{Body: strings.Replace(good.Body, "records v2", "records v3", 1)}, "", "newer tfwarden"},
		"damaged":                {Comment{Body: strings.Replace(good.Body, "records v2 ", "records v2 //", 1)}, "", "damaged"},
	} {
		trusted, doubts := Records([]Comment{c.comment}, 1, Subject{Root: "prod", Location: "loc"}, c.key)
		if (len(trusted) == 1) != (c.why == "") || !strings.Contains(strings.Join(doubts, ""), c.why) {
			t.Errorf("%s: got %v, %v", name, trusted, doubts)
		}
	}
	quoted := Comment{Body: strings.Replace(good.Body, "\n", "\nan address spells:\n", 1)}
	if trusted, _ := Records([]Comment{quoted}, 1, Subject{Root: "prod", Location: "loc"}, ""); len(trusted) > 0 {
		t.Error("a record below the second line counts")
	}
}

func TestLargeRecordsGiveUpTheirLists(t *testing.T) {
	var many Fingerprint
	for i := range 5000 {
		many.Items = append(many.Items, Item{Name: fmt.Sprint(i), Digest: ID(fmt.Sprint(i)) + ID("x", fmt.Sprint(i))})
	}
	many.Sum = digestSet(digests(many.Items))
	c := comment(t, recordOf(many, testKey, nil), recordOf(changes("a"), testKey, nil))
	trusted, _ := Records([]Comment{c}, 1, Subject{Root: "prod", Location: "loc"}, testKey)
	if len(c.Body) > 2000 || len(trusted) != 2 || len(trusted[0].Changes) > 0 || len(trusted[1].Changes) != 1 {
		t.Errorf("%d bytes, %d records", len(c.Body), len(trusted))
	}
}

func TestWeakKeysAreRefused(t *testing.T) {
	for _, key := range []Key{"short", Key(strings.Repeat("a", 64)), Key(strings.Repeat("password1", 5))} {
		if key.Check() == nil {
			t.Errorf("%q passes", key)
		}
	}
	if err := testKey.Check(); err != nil {
		t.Error(err)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(comment(f, recordOf(changes("a", "-b"), testKey, nil)).Body)
	f.Add(comment(f, recordOf(changes("a"), "", nil)).Body)
	f.Fuzz(func(t *testing.T, body string) {
		trusted, _ := Records([]Comment{{Body: body}}, 1, Subject{Root: "prod", Location: "loc"}, testKey)
		if Decide(changes("-c"), []Merged{{Head: "head", Branch: "main", Records: trusted}}).Reason == "" {
			t.Error("a destroy that was never signed counts as reviewed")
		}
	})
}
