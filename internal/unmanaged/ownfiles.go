package unmanaged

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	hclSuffix  = ".tfquery.hcl"
	jsonSuffix = ".tfquery.json"
)

// IsQueryFile reports whether `terraform query` reads a file of this name.
func IsQueryFile(name string) bool {
	return !strings.HasPrefix(name, ".") && (strings.HasSuffix(name, hclSuffix) || strings.HasSuffix(name, jsonSuffix))
}

func (q *Query) addOwnFiles(files map[string][]byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, jsonSuffix) {
			q.Files[name] = nil
			q.gaps = append(q.gaps, result.Gap{Kind: result.GapOutOfReach, Text: prose.Code(name) + " was not run. Write its lists in a `.tfquery.hcl` file."})
			continue
		}
		file := ownFile{name: name, text: files[name]}
		lists, err := file.read()
		if err != nil {
			q.gaps = append(q.gaps, notListed(result.GapFailed, err.Error()))
			continue
		}
		q.lists = append(q.lists, lists...)
		q.Files[name] = file.edited()
	}
}

// ownFile is a query file of the root's. What runs is a copy that asks for no resource objects, and whose every limit is known.
type ownFile struct {
	name  string
	text  []byte
	edits []edit
}

type edit struct {
	start, end int
	text       string
}

func (f *ownFile) read() ([]list, error) {
	parsed, problems := hclsyntax.ParseConfig(f.text, f.name, hcl.InitialPos)
	body, isBody := parsed.Body.(*hclsyntax.Body)
	if problems.HasErrors() || !isBody {
		return nil, fmt.Errorf("%s is not valid HCL. Run `terraform fmt` on it to see why", prose.Code(f.name))
	}
	var lists []list
	for _, block := range body.Blocks {
		if block.Type == "list" && len(block.Labels) == 2 {
			lists = append(lists, f.readList(block))
		}
	}
	return lists, nil
}

func (f *ownFile) readList(block *hclsyntax.Block) list {
	arguments := block.Body.Attributes
	if include := arguments["include_resource"]; include != nil {
		f.replace(include.Expr.Range(), "false")
	}
	return list{
		source:       f.sourceOf(block),
		resourceType: block.Labels[0],
		name:         block.Labels[1],
		limit:        f.settleLimit(block),
		isRepeated:   arguments["count"] != nil || arguments["for_each"] != nil,
		file:         f.name,
	}
}

// settleLimit keeps a limit that is a plain number, and puts ours in the place of any other.
func (f *ownFile) settleLimit(block *hclsyntax.Block) int {
	given := block.Body.Attributes["limit"]
	if given == nil {
		// Both line breaks are for a block that was written on one line.
		f.replace(block.OpenBraceRange, fmt.Sprintf("{\n  limit = %d\n", limit))
		f.replace(block.CloseBraceRange, "\n}")
		return limit
	}
	var number int
	constant, problems := given.Expr.Value(nil)
	if !problems.HasErrors() && constant.Type() == cty.Number && gocty.FromCtyValue(constant, &number) == nil {
		return number
	}
	f.replace(given.Expr.Range(), fmt.Sprint(limit))
	return limit
}

// repeatArguments has, for each argument that repeats a block, the variable that it gives and the key of an instance.
var repeatArguments = map[string]struct{ variable, index string }{
	"count":    {"count", "[count.index]"},
	"for_each": {"each", "[each.key]"},
}

func (f *ownFile) sourceOf(block *hclsyntax.Block) source {
	var from source
	if provider := block.Body.Attributes["provider"]; provider != nil {
		from.provider = f.textAt(provider.Expr.Range())
	}
	region := regionArgument(block)
	if region == nil {
		return from
	}
	from.region = f.textAt(region.Expr.Range())
	for name, repeat := range repeatArguments {
		usesInstance := slices.ContainsFunc(region.Expr.Variables(), func(v hcl.Traversal) bool { return v.RootName() == repeat.variable })
		if argument := block.Body.Attributes[name]; argument != nil && usesInstance {
			from.repeat = f.textAt(argument.Range())
			from.index = repeat.index
		}
	}
	return from
}

func regionArgument(block *hclsyntax.Block) *hclsyntax.Attribute {
	for _, inner := range block.Body.Blocks {
		if inner.Type == "config" {
			return inner.Body.Attributes[regionAttribute]
		}
	}
	return nil
}

func (f *ownFile) textAt(span hcl.Range) string { return string(span.SliceBytes(f.text)) }

func (f *ownFile) replace(span hcl.Range, text string) {
	f.edits = append(f.edits, edit{span.Start.Byte, span.End.Byte, text})
}

// edited is never nil.
func (f *ownFile) edited() []byte {
	slices.SortFunc(f.edits, func(a, b edit) int { return a.start - b.start })
	text := []byte{}
	done := 0
	for _, e := range f.edits {
		text = append(text, f.text[done:e.start]...)
		text = append(text, e.text...)
		done = e.end
	}
	return append(text, f.text[done:]...)
}
