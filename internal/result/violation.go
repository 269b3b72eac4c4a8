package result

import (
	"slices"
	"strconv"
)

// Level is a scanner's word for how bad a finding is.
type Level string

// The levels.
const (
	LevelNote    Level = "note"
	LevelWarning Level = "warning"
	LevelError   Level = "error"
)

// Rank is higher for the worse.
func (l Level) Rank() int { return slices.Index([]Level{LevelNote, LevelWarning, LevelError}, l) }

// Violation is a finding of a policy, of the check of formatting or of a scanner.
type Violation struct {
	Deny    bool   `json:"deny,omitzero"` // else it is a warning
	Tool    string `json:"tool,omitzero"` // "" for a policy
	Rule    string `json:"rule"`
	Level   Level  `json:"level,omitzero"` // a scanner's
	Address string `json:"address,omitzero"`
	Message string `json:"message"`
	Source  Source `json:"source,omitzero"`
	// Aside says that a scanner found it, and that nothing ties it to a resource which the plan changes.
	Aside bool `json:"aside,omitzero"`
}

// Source is lines of a file, from the top of the repository.
type Source struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	EndLine int    `json:"end_line,omitzero"`
}

// Place is the file, with its line if it has one.
func (s Source) Place() string {
	if s.Line == 0 {
		return s.File
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}
