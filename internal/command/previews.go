package command

import (
	"context"
	"errors"
	"slices"

	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// previewing plans roots in waves, so that a root which reads another's changing outputs is planned against those.
type previewing struct {
	dependents dependents
	source     source
	ordinary   phases
	limit      int
}

// planAll returns the runs that have a result. A root that only reads has one if it got a preview.
func (p previewing) planAll(ctx context.Context, s *setup, all []*rootRun) []*rootRun {
	var planned []*rootRun
	for _, wave := range inWaves(all) {
		wave = slices.DeleteFunc(wave, func(r *rootRun) bool { return p.dependents.isOther(r.root) && len(feedsFor(r.root, planned)) == 0 })
		for _, r := range wave {
			r.dir.Expect(feedsFor(r.root, planned))
		}
		whyNot := make([]error, len(wave))
		inParallel(len(wave), p.limit, func(i int) { wave[i].do(ctx, p.initialise) })
		inParallel(len(wave), p.limit, func(i int) { whyNot[i] = p.plan(ctx, wave[i], feedsFor(wave[i].root, planned)) })
		for i, r := range wave {
			if whyNot[i] != nil {
				warnOfReader(r.root, planned, "planned", whyNot[i].Error())
			}
			if whyNot[i] != nil && p.dependents.isOther(r.root) {
				r.close(s)
				r.log.Flush("no preview")
				continue
			}
			planned = append(planned, r)
		}
	}
	p.dependents.warnOfOutsiders(planned, "planned")
	slices.SortStableFunc(planned, func(a, b *rootRun) int { return a.root.Layer - b.root.Layer })
	return planned
}

// inWaves puts each root that reads others after them. All the rest go first.
func inWaves(runs []*rootRun) [][]*rootRun {
	var waves [][]*rootRun
	for _, r := range runs {
		at := 0
		if len(r.root.Reads) > 0 {
			at = r.root.Layer
		}
		for len(waves) <= at {
			waves = append(waves, nil)
		}
		waves[at] = append(waves[at], r)
	}
	return waves
}

// initialise leaves the files of a root that only reads unchecked: the change has not touched them.
func (p previewing) initialise(ctx context.Context, r *rootRun) error {
	if p.dependents.isOther(r.root) {
		return p.source.initialise(ctx, r)
	}
	return p.ordinary.initialise(ctx, r)
}

// plan says why a root that has feeds got no preview. A chosen one then gets an ordinary plan.
func (p previewing) plan(ctx context.Context, r *rootRun, feeds []planner.Feed) (whyNot error) {
	if len(feeds) > 0 {
		whyNot = r.log.Recover(func() error { return p.preview(ctx, r, feeds) })
	}
	if len(feeds) == 0 || whyNot != nil && !p.dependents.isOther(r.root) {
		r.do(ctx, p.ordinary.plan)
	}
	if r.draft.Failure == nil && r.planned.Plan != nil {
		r.changedOutputs = r.planned.Plan.ChangingOutputs()
	}
	return whyNot
}

func (p previewing) preview(ctx context.Context, r *rootRun, feeds []planner.Feed) (err error) {
	blocked := slices.IndexFunc(feeds, func(feed planner.Feed) bool { return feed.Obstacle != "" })
	switch {
	case p.dependents.whyNoPreviews != "":
		return errors.New(p.dependents.whyNoPreviews)
	case blocked >= 0:
		return errors.New(feeds[blocked].Obstacle)
	case r.draft.Failure != nil:
		return whyNotInitialised(r.draft)
	}
	r.planned, err = planner.Preview(ctx, r.dir, feeds)
	if err != nil {
		return err
	}
	return p.source.accept(ctx, r, r.planned)
}

func whyNotInitialised(root *result.Root) error {
	if root.WrongCredentials {
		return errors.New("the job's credentials are not those of its `expect-identity`")
	}
	return errors.New("it could not be initialised, as happens without its credentials or variables")
}

// feedsFor returns the planned outputs that a root reads, if it uses one that changes.
func feedsFor(reader roots.Root, planned []*rootRun) []planner.Feed {
	var feeds []planner.Feed
	for _, read := range reader.Reads {
		at := slices.IndexFunc(planned, func(source *rootRun) bool { return source.root.Name == read.From })
		if at >= 0 && len(read.Uses(planned[at].changedOutputs)) > 0 {
			feeds = append(feeds, planner.Feed{Read: read, Planned: planned[at].planned.Plan.PlannedOutputs()})
		}
	}
	return feeds
}
