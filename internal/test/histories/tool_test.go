package histories

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

var standInBinary = terraform.Binary{Name: terraform.Terraform, Version: version.Must(version.NewVersion(standInVersion))}

// memoryTool stands in for the tool and its backend. Plans may run side by side, applies may not.
type memoryTool struct {
	states map[string]state
	// idsRepeat makes an object's id its name, as for a bucket. Otherwise each is new, as for terraform_data.
	idsRepeat bool
	created   int
	mishap    mishap // of the job that is running

	locks      map[string]string // the ID of each state's lock. Only a tool that was killed holds one
	locksTaken int
	clock      *clock // nil unless each root has a value that differs in every plan
}

func (*memoryTool) Find(context.Context, install.RootNeeds) (install.Found, error) {
	return install.Found{Binary: standInBinary, Origin: "in memory", Why: "it stands in"}, nil
}

func (t *memoryTool) Start(_ terraform.Binary, settings terraform.Settings) (planner.Runner, error) {
	return &memoryRunner{tool: t, settings: settings, plans: map[string]state{}}, nil
}

// makeObject returns what stands for a resource after its change.
func (t *memoryTool) makeObject(c change, old object, wanted spec) object {
	switch c.action {
	case deleteAction:
		return object{}
	case updateAction:
		return object{id: old.id, birth: old.birth, spec: wanted}
	}
	t.created++
	made := object{birth: fmt.Sprintf("made%08d", t.created), spec: wanted}
	return made.named(c.name, t.idsRepeat)
}

// memoryRunner is a planner.Runner.
type memoryRunner struct {
	tool     *memoryTool
	settings terraform.Settings
	module   module
	plans    map[string]state // by file: the state that each was made from
	reported []result.Diagnostic
}

func (r *memoryRunner) stateName() string { return path.Base(r.module.address) }

func (r *memoryRunner) current() state { return r.tool.states[r.stateName()] }

func (r *memoryRunner) Init(context.Context) error {
	read, err := readModule(r.settings.Dir)
	if err != nil {
		return result.WithReason(result.ReasonInit, err)
	}
	r.module = read
	for _, setting := range r.settings.BackendConfig {
		if address, ok := strings.CutPrefix(setting, "address="); ok {
			r.module.address = address
		}
	}
	if r.module.address == "" {
		return result.Failf(result.ReasonInit, "The http backend has no address.")
	}
	return nil
}

func (r *memoryRunner) Backend() (terraform.Backend, error) {
	return terraform.Backend{Type: "http", Location: []string{"address=" + r.module.address, "type=http", "workspace=default"}}, nil
}

func (r *memoryRunner) Plan(ctx context.Context, file string, options terraform.PlanOptions) error {
	if err := r.TryLock(ctx); err != nil && options.Lock {
		return err
	}
	r.reported = nil
	r.plans[file] = r.current()
	if options.OnSummary != nil {
		options.OnSummary(summarise(changesBetween(r.stateName(), r.current(), r.module.resources)))
	}
	return nil
}

func summarise(changes []change) terraform.Summary {
	count := map[action]int{}
	for _, c := range changes {
		count[c.action]++
	}
	return terraform.Summary{
		Add:    count[createAction] + count[replaceAction],
		Change: count[updateAction],
		Remove: count[deleteAction] + count[replaceAction],
	}
}

func (r *memoryRunner) Show(_ context.Context, file string, read func(io.Reader) error) error {
	if file == "" {
		return read(strings.NewReader(stateJSON(r.current())))
	}
	return read(strings.NewReader(planJSON(r.plans[file], r.module, r.tool.clock.changes(r.stateName())...)))
}

func (r *memoryRunner) PullState(context.Context) ([]byte, error) {
	return encodeState(r.stateName(), r.current())
}

func (r *memoryRunner) Apply(_ context.Context, file string, _ terraform.Variables) (terraform.Applied, error) {
	applied := terraform.Applied{Steps: map[string]int{}, Failed: map[string]bool{}}
	name := r.stateName()
	if r.tool.mishap == stateRewritten {
		rewritten := r.current()
		rewritten.serial++
		r.tool.states[name] = rewritten
	}
	planned, saved := r.plans[file]
	if !saved || planned.serial != r.current().serial {
		return applied, result.Failf(result.ReasonPlanChanged, "The plan is stale: the state has changed since it was made.")
	}
	changes := changesBetween(name, planned, r.module.resources)
	r.tool.clock.apply(name, applied)
	for i, c := range changes {
		address := addressOf(c.name)
		if r.tool.mishap == toolKilled && i == len(changes)-1 {
			applied.InFlight = map[string]int{address: 1}
			return applied, r.die()
		}
		if r.tool.mishap == lastResourceFails && i == len(changes)-1 {
			applied.Failed[address] = true
			return applied, result.Failf(result.ReasonApply, "`terraform apply` failed.")
		}
		made := r.tool.makeObject(c, planned.objects[c.name], r.module.resources[c.name])
		r.tool.states[name] = r.current().with(c.name, made)
		applied.Steps[address]++
		if c.action == replaceAction {
			applied.Steps[address]++
		}
	}
	return applied, nil
}

func (*memoryRunner) Unformatted(context.Context) ([]string, error) { return nil, nil }

func (r *memoryRunner) Reported() []result.Diagnostic { return r.reported }

func (r *memoryRunner) Quietly(work func() error) error {
	before := r.reported
	defer func() { r.reported = before }()
	return work()
}

func (*memoryRunner) WithEnv([]string) (restore func()) { return func() {} }

func (r *memoryRunner) DataDir() string { return filepath.Join(r.settings.Dir, ".terraform") }

func (*memoryRunner) Close() error { return nil }

func (*memoryTool) FindTerragrunt(context.Context, string) (install.Terragrunt, error) {
	return install.Terragrunt{}, errors.ErrUnsupported
}
