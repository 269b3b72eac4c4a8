package fakegithub

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const defaultColor = "ededed"

var colorPattern = regexp.MustCompile(`^[0-9a-fA-F]{6}$`)

// Label is a label that the repository defines. Names ignore case.
type Label struct{ Name, Color, Description string }

type labelJSON struct {
	Name        string `json:"name"`
	Color       string `json:"color,omitempty"`
	Description string `json:"description,omitempty"`
}

// AddLabels puts labels on a pull request or issue, and defines those that are new.
func (s *Server) AddLabels(number int, names ...string) {
	s.t.Helper()
	defer s.lock()()
	s.attach(s.mustIssue(number), names)
}

// DefineLabel gives the repository a label, as a person would once.
func (s *Server) DefineLabel(name string) {
	defer s.lock()()
	s.labels = append(s.labels, Label{Name: name, Color: defaultColor})
}

// Labels returns the labels on a pull request or issue, sorted.
func (s *Server) Labels(number int) []string {
	s.t.Helper()
	defer s.lock()()
	return slices.Sorted(slices.Values(s.mustIssue(number).Labels))
}

// DefinedLabels returns the repository's labels, oldest first.
func (s *Server) DefinedLabels() []Label {
	defer s.lock()()
	return slices.Clone(s.labels)
}

func (s *Server) label(name string) (Label, bool) {
	for _, label := range s.labels {
		if strings.EqualFold(label.Name, name) {
			return label, true
		}
	}
	return Label{}, false
}

func (s *Server) lacksLabel(name string) bool {
	_, defined := s.label(name)
	return !defined
}

func (s *Server) attach(on *issue, names []string) {
	for _, name := range names {
		label, defined := s.label(name)
		if !defined {
			label = Label{Name: name, Color: defaultColor}
			s.labels = append(s.labels, label)
		}
		if !slices.Contains(on.Labels, label.Name) {
			on.Labels = append(on.Labels, label.Name)
		}
	}
}

func badLabelName(name string) bool { return name == "" || utf8.RuneCountInString(name) > 50 }

func (s *Server) getLabel(c call) reply {
	if label, defined := s.label(c.PathValue("name")); defined {
		return ok(labelJSON(label))
	}
	return notFound()
}

func (s *Server) createLabel(c call) reply {
	label := decode[labelJSON](c)
	label.Color = cmp.Or(label.Color, defaultColor)
	_, defined := s.label(label.Name)
	switch {
	case defined:
		return invalid("name", "already_exists")
	case badLabelName(label.Name):
		return invalid("name", "is invalid")
	case !colorPattern.MatchString(label.Color):
		return invalid("color", "is invalid")
	case utf8.RuneCountInString(label.Description) > 100:
		return invalid("description", "is too long (maximum is 100 characters)")
	}
	s.labels = append(s.labels, Label(label))
	return created(label)
}

// addLabels clears all labels when given none, as GitHub documents.
func (s *Server) addLabels(c call, on *issue) reply {
	names := decode[[]string](c)
	if slices.ContainsFunc(names, badLabelName) {
		return invalid("name", "is invalid")
	}
	if !c.grant.allows(scopeIssues, levelWrite) && slices.ContainsFunc(names, s.lacksLabel) {
		return failure(http.StatusForbidden, "You do not have permission to create labels on this repository.")
	}
	if len(names) == 0 {
		on.Labels = nil
	}
	s.attach(on, names)
	return ok(on.labelsJSON())
}

func removeLabel(c call, on *issue) reply {
	at := slices.IndexFunc(on.Labels, func(name string) bool { return strings.EqualFold(name, c.PathValue("name")) })
	if at < 0 {
		return failure(http.StatusNotFound, "Label does not exist")
	}
	on.Labels = slices.Delete(on.Labels, at, at+1)
	return ok(on.labelsJSON())
}

func (i *issue) labelsJSON() []labelJSON {
	list := []labelJSON{}
	for _, name := range i.Labels {
		list = append(list, labelJSON{Name: name})
	}
	return list
}
