package terragrunt

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/preview"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// planWithStandIns makes unknown what comes from a stand-in: at first only those parts of each
// variable, and then the whole of it. A tool that can plan with neither gets the mocks as they are.
func (r *Runner) planWithStandIns(ctx context.Context, c call, file string, options terraform.PlanOptions) error {
	for dir := range r.outputs.planned {
		if _, wasAskedFor := r.outputs.given.byUnit[dir]; !wasAskedFor {
			return result.Failf(result.ReasonPlan, "Terragrunt did not read the outputs of %s in that unit's own cache", prose.Code(dir))
		}
	}
	r.standIns = r.findStandIns()
	options.Lock = options.Lock && !r.standIns.HasMocks()
	reported := r.diagnostics
	var err error
	for _, expressions := range r.standIns.unknownVariables(r.module().VariableNames(), c.Environ, r.settings.Environ) {
		r.diagnostics = reported
		err = r.planInView(ctx, expressions, file, options)
		if err == nil || ctx.Err() != nil {
			return err
		}
	}
	if err != nil && r.standIns.hasPlaceholders { // an old value in place of a new one would hide a change
		return err
	}
	r.standIns.ShowsMocks = err != nil
	r.diagnostics = reported
	return r.withTool(func() error { return r.tool.Plan(ctx, file, options) })
}

// unknownVariables returns the attempts, each with an expression for every variable that a stand-in reaches.
// ofTool is the environment that Terragrunt has made from the job's.
func (s StandIns) unknownVariables(variables, ofTool, ofJob []string) []map[string]string {
	u := s.used
	parts := map[string]string{}
	whole := map[string]string{}
	for _, name := range variables {
		input, isNamed := u.Inputs[name]
		isAmongOthers := !isNamed && env.Get(ofTool, "TF_VAR_"+name) != "" && s.includesAny(u.OtherInputs)
		switch {
		case env.Get(ofJob, "TF_VAR_"+name) != "": // the job's own wins over the input
		case isAmongOthers:
			parts[name] = preview.Unknown
			whole[name] = preview.Unknown
		case isNamed && s.includesAny(unit.OutputsIn(input)):
			parts[name] = s.withUnknownParts(input, "var."+name)
			whole[name] = preview.Unknown
		}
	}
	if len(whole) == 0 {
		return nil
	}
	return slices.CompactFunc([]map[string]string{parts, whole}, maps.Equal)
}

func (s StandIns) includesAny(outputs []unit.Output) bool {
	return slices.ContainsFunc(outputs, func(output unit.Output) bool { return slices.Contains(s.outputs, output) })
}

// withUnknownParts spells the value of a reference, with the parts that stand-ins give in the input made unknown.
func (s StandIns) withUnknownParts(input cty.Value, reference string) string {
	if !s.includesAny(unit.OutputsIn(input)) {
		return reference
	}
	if !input.IsKnown() {
		return preview.Unknown
	}
	var parts []string
	members := unit.Members(input)
	if members == nil {
		for i, element := range input.AsValueSlice() {
			parts = append(parts, s.withUnknownParts(element, fmt.Sprintf("%s[%d]", reference, i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if key := strconv.Quote(name); s.includesAny(unit.OutputsIn(members[name])) {
			parts = append(parts, key+" = "+s.withUnknownParts(members[name], reference+"["+key+"]"))
		}
	}
	return "merge(" + reference + ", { " + strings.Join(parts, ", ") + " })"
}

// planInView leaves the cache as it is, so that nothing can apply the rewritten code.
func (r *Runner) planInView(ctx context.Context, expressions map[string]string, file string, options terraform.PlanOptions) error {
	folder, err := os.MkdirTemp(r.config.Temp, "preview-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	root := preview.Root{Dir: r.WorkDir()}
	for _, name := range r.module().Paths {
		root.Files = append(root.Files, workdir.Resolve(r.WorkDir(), name))
	}
	settings := r.toolSettings
	settings.Workspace = "" // the view shares the data folder, where it is selected
	settings.Dir, err = preview.WithVariables(folder, root, expressions)
	if err != nil {
		return err
	}
	tool, err := terraform.NewRunner(r.binary, settings)
	if err != nil {
		return err
	}
	defer tool.Close()
	defer r.takeDiagnostics(tool)
	return tool.Plan(ctx, file, options)
}
