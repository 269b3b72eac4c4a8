package flows

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// story sets a world up. It returns the servers' injectors, the step under
// test, and a check of what must hold whatever fails.
type story func(w *world) (servers []*faults.Injector, run func() *step, check func(s *step, recovered bool))

// eachOutage runs a story once for every call that it makes and every kind of
// fault: for one try of that call, after which the result must be the usual
// one, and from that call on.
func eachOutage(t *testing.T, tell story, lasting []faults.Kind) {
	t.Parallel()
	once := func(t *testing.T, server, nth int, kind faults.Kind, always bool) (fired bool) {
		w := newWorld(t, "tofu")
		servers, run, check := tell(w)
		if server == len(servers) {
			return false
		}
		if strings.HasPrefix(string(kind), "hang") {
			w.http.Timeout = 500 * time.Millisecond
		}
		servers[server].Inject(faults.Rule{Kind: kind, Nth: nth, Always: always})
		s := run()
		if s.outputs["exitcode"] == "" || s.outputs["verdict"] == "" || s.summary == "" || (s.status == 0) != (s.outputs["verdict"] == "passed") {
			t.Fatalf("status %d with the outputs %v\n%s", s.status, s.outputs, s.log)
		}
		check(s, !always)
		return servers[server].Fired() > 0
	}
	for server := range 2 {
		calls := 0
		for once(t, server, calls+1, faults.ErrorBefore, true) {
			calls++
		}
		for nth := 1; nth <= calls; nth++ {
			t.Run(fmt.Sprintf("server %d call %d", server, nth), func(t *testing.T) {
				t.Parallel()
				for _, kind := range faults.Kinds {
					once(t, server, nth, kind, false)
				}
				for _, kind := range lasting {
					once(t, server, nth, kind, true)
				}
			})
		}
	}
}

var lastingFaults = []faults.Kind{faults.ErrorAfter, faults.SecondaryLimit, faults.DropAfter}

func TestOutagesWhilePlanning(t *testing.T) {
	eachOutage(t, func(w *world) ([]*faults.Injector, func() *step, func(*step, bool)) {
		// Only the base says that this is protected, so skipping any read would pass it.
		w.commit(files{configFile: "guard: {protect: '*'}"})
		pr := w.open(files{configFile: allow("terraform_data.gone")})
		w.github.AddReview(pr.number, "reader", "APPROVED")
		e := pr.event()
		workspace := w.checkout(e.sha)
		run := func() *step { return w.runIn(workspace, e, with{"plan-json": testkit.Plan("removed-destroy.tofu")}) }
		return []*faults.Injector{&w.github.Faults}, run, func(s *step, recovered bool) {
			if comments := len(w.github.Comments(pr.number)); s.status == 0 || comments > 1 {
				w.Fatalf("status %d and %d comments\n%s", s.status, comments, s.log)
			}
			if recovered {
				s.isDenied()
				pr.comment()
				pr.wantLabels("tfwarden:denied")
			}
		}
	}, lastingFaults)
}

func TestAnOutageIsNobodysBadInput(t *testing.T) {
	w := withOneTool(t)
	w.deploy(data("old", "x"))
	pr := w.open(w.main())
	planning := pr.event()
	landed := pr.merge()
	w.github.Faults.Inject(faults.Rule{Always: true, Reply: faults.Respond(http.StatusServiceUnavailable, "{}")})
	for _, s := range []*step{
		w.run(planning, with{"plan-json": testkit.Plan("removed-destroy.tofu")}),
		w.run(planning, with{"command": "roots", "roots": "changed"}),
		w.apply(landed, nil),
	} {
		lacks(t, s.fails("unavailable").says("Run the job again").summary, "Bad input", "Give the job")
	}
}

func TestOutagesWhileCheckingDrift(t *testing.T) {
	for name, c := range map[string]struct {
		before, now, issues string
		alerts              int
	}{
		"found":    {"", drifted, "open+0", 1},
		"changed":  {drifted, portOpen, "open+1", 1},
		"resolved": {drifted, clean, "closed+0", 0},
	} {
		t.Run(name, func(t *testing.T) {
			eachOutage(t, func(world *world) ([]*faults.Injector, func() *step, func(*step, bool)) {
				w := newWatch(world)
				w.inputs["page-after"] = "0s"
				if c.before != "" {
					w.check(c.before)
					w.alerts.TakeMessages()
				}
				return []*faults.Injector{&w.github.Faults, &w.alerts.Faults}, func() *step { return w.check(c.now) }, func(s *step, recovered bool) {
					issues := w.github.Issues()
					if len(issues) > 1 || len(issues) == 1 && len(w.github.Comments(issues[0].Number)) > 1 {
						w.Fatalf("something was doubled: %v", issues)
					}
					if recovered {
						s.passes()
					} else if s.status != 0 {
						s.fails("publish")
						return
					}
					// A step that passes has delivered everything.
					if w.alerts.TakeMessages() == nil || len(w.alerts.OpenAlerts()) != c.alerts || w.issues() != c.issues {
						w.Fatalf("the issues are %q and the alerts %v\n%s", w.issues(), w.alerts.OpenAlerts(), s.log)
					}
				}
			}, lastingFaults)
		})
	}
}

// Each apply needs a real plan, so one world serves all outages: after each,
// the state and the comments are put back.
func TestOutagesWhileApplying(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{configFile: "guard: {protect: '*'}"})
	w.deploy(data("old", "x"))
	pr := w.open(w.main())
	pr.push(files{configFile: "guard: {protect: '*'}\n" + allow("terraform_data.old")})
	pr.plan(nil).isDenied()
	w.github.SetPermission("colleague", "write")
	approval := w.github.AddReview(pr.number, "colleague", "APPROVED")
	pr.plan(nil).passes()
	landed := pr.merge()
	state := w.backend.State("main")
	workspace := w.checkout(landed.sha)

	apply := func(rules ...faults.Rule) (s *step, applied bool) {
		w.github.Faults.Clear()
		for _, rule := range rules {
			w.github.Faults.Inject(rule)
		}
		s = w.runIn(workspace, landed, with{"command": "apply"})
		applied = !strings.Contains(w.state(), `"old"`)
		w.backend.SetState("main", state)
		posted := w.github.Comments(pr.number)[1:]
		if len(posted) > 1 || applied != (s.outputs["verdict"] == "passed") || s.outputs["exitcode"] == "" {
			t.Fatalf("%v: applied is %v, with %d comments\n%s", rules, applied, len(posted), s.log)
		}
		for _, c := range posted {
			w.github.DeleteComment(c.ID)
		}
		return s, applied
	}
	before := len(w.github.Requests())
	apply()
	calls := len(w.github.Requests()) - before

	// Failing every other request fails the first try of every call.
	for _, kind := range faults.Kinds {
		var rules []faults.Rule
		for nth := 1; nth < 2*calls+2; nth += 2 {
			rules = append(rules, faults.Rule{Kind: kind, Nth: nth})
		}
		w.http.Timeout = 0
		if strings.HasPrefix(string(kind), "hang") {
			w.http.Timeout = 500 * time.Millisecond
		}
		if s, applied := apply(rules...); !applied {
			t.Fatalf("%s: not applied\n%s", kind, s.log)
		}
	}

	w.http.Timeout = 0
	w.github.DismissReview(pr.number, approval)
	for nth := 1; nth <= calls; nth++ {
		for _, rule := range []faults.Rule{{Kind: faults.ErrorBefore, Always: true}, {Reply: faults.Respond(http.StatusNotFound, "{}")}} {
			rule.Nth = nth
			if s, applied := apply(rule); applied {
				t.Fatalf("call %d failed, and a destroy without approval was applied\n%s", nth, s.log)
			}
		}
	}
}
