package review

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/commentdata"
	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	// recordsBytes is how much of a comment the records may take. They are served
	// first, but leave room for the verdict and the destroys.
	recordsBytes = 40 << 10
	// bytesWithPlaces is how much they may take with what only explains a refusal.
	bytesWithPlaces = 10 << 10
	// bytesWithTouches is how much they may take with what only tells other pull requests.
	bytesWithTouches = 20 << 10
)

// Encode returns the hidden line that holds the records. If they are too large,
// the longest give up their lists; then only their whole fingerprint can match.
// It fails if they are too large even so.
func Encode(records []result.Record) (string, error) {
	if len(records) == 0 {
		return "", nil
	}
	if len(commentdata.Pack(records)) > bytesWithPlaces {
		records = without(records, func(r *result.Record) { r.Places = nil })
	}
	if len(commentdata.Pack(records)) > bytesWithTouches {
		records = without(records, func(r *result.Record) { r.Touches = "" })
	}
	for longest := 4096; ; longest /= 2 {
		text := commentdata.Pack(withoutLongLists(records, longest))
		if len(text) <= recordsBytes {
			return fmt.Sprintf("<!-- tfwarden:records v%d %s -->\n", recordVersion, text), nil
		}
		if longest == 0 {
			return "", errors.New("the records of so many roots do not fit in one comment")
		}
	}
}

// without copies the records, less what drop takes out of each.
func without(records []result.Record, drop func(*result.Record)) []result.Record {
	trimmed := slices.Clone(records)
	for i := range trimmed {
		drop(&trimmed[i])
	}
	return trimmed
}

// withoutLongLists copies the records, less each list of more than longest digests.
func withoutLongLists(records []result.Record, longest int) []result.Record {
	return without(records, func(r *result.Record) {
		for _, list := range []*[]string{&r.Changes, &r.Destroys, &r.Waiting} {
			if len(*list) > longest {
				*list = nil
			}
		}
		if len(r.Patterns) > longest/patternBytesInDigests {
			r.Patterns = nil
		}
	})
}

// patternBytesInDigests is about how many digests take the room of a pattern.
const patternBytesInDigests = 4

var recordsLine = regexp.MustCompile(`^[^\n]*\n<!-- tfwarden:records (\S+) (\S*) -->`)

// HasRecords reports whether a comment has the line that holds them.
func HasRecords(body string) bool {
	marker, ok := ParseMarker(body)
	return ok && marker.Command == result.CommandPlan && recordsLine.MatchString(body)
}

func decodeRecords(body string) ([]result.Record, error) {
	m := recordsLine.FindStringSubmatch(body)
	if m[1] != "v1" && m[1] != "v2" {
		return nil, errors.New("its record was written by a newer tfwarden")
	}
	records, err := commentdata.Unpack[[]result.Record](m[2])
	if err != nil {
		return nil, errors.New("its record is damaged")
	}
	return records, nil
}
