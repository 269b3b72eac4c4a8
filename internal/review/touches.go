package review

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// A record has a short mark for each resource that its pull request changes, so that two can tell where they meet.

const (
	touchBytes = 5
	maxTouches = 500
)

// MarkTouches returns the marks for a record. It leaves out what every plan of the root
// has for now: another pull request's changes, drift, and what volatile attributes cause.
func MarkTouches(root *result.Root, p Fingerprint) string {
	isShared := map[string]bool{}
	for _, item := range p.Items {
		isShared[item.Name] = item.Recurs
	}
	for i := range root.Undone {
		isShared[root.Undone[i].Address] = true
	}
	var marks []byte
	for i := range root.Changes {
		c := &root.Changes[i]
		if c.WaitsIn == 0 && !isShared[c.Key()] && len(marks) < maxTouches*touchBytes {
			marks = append(marks, touchOf(c)...)
		}
	}
	return base64.RawURLEncoding.EncodeToString(marks)
}

// touchOf goes by the address that a resource has now, which is the one that another plan knows.
func touchOf(c *result.Change) string {
	address := c.Address
	if c.MovedFrom != "" {
		address = c.MovedFrom
	}
	sum := sha256.Sum256([]byte(address))
	return string(sum[:touchBytes])
}

func touchSet(text string) map[string]bool {
	marks, _ := base64.RawURLEncoding.DecodeString(text) // what is damaged marks nothing
	touched := map[string]bool{}
	for mark := range slices.Chunk(marks, touchBytes) {
		touched[string(mark)] = true
	}
	return touched
}

// Touched returns the addresses of those changes that all the marks are for.
func Touched(changes []result.Change, marks ...string) []string {
	sets := make([]map[string]bool, len(marks))
	for i, text := range marks {
		sets[i] = touchSet(text)
	}
	var addresses []string
	for i := range changes {
		mark := touchOf(&changes[i])
		if !slices.ContainsFunc(sets, func(touched map[string]bool) bool { return !touched[mark] }) {
			addresses = append(addresses, changes[i].Address)
		}
	}
	return slices.Compact(addresses)
}

// TouchesIn returns the marks that a pull request's comments have for a root. They only inform, so they need no trust.
func TouchesIn(bodies []string, subject Subject) []string {
	var marks []string
	for _, body := range bodies {
		if !HasRecords(body) {
			continue
		}
		records, _ := decodeRecords(body) // what is damaged marks nothing
		for _, r := range records {
			if r.Root == subject.Root && r.Location == subject.Location {
				marks = append(marks, r.Touches)
			}
		}
	}
	return marks
}
