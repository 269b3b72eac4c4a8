package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Inventory is the objects that a state file manages.
type Inventory struct {
	addresses map[string]string // of each object's resource, by the object's identity
	file      [sha256.Size]byte // a digest of its lineage, its serial, its outputs and its resources
	hasUnique bool              // see storedObject.isUnique
}

type stateFile struct {
	Lineage   string         `json:"lineage"`
	Serial    uint64         `json:"serial"`
	Outputs   jsontext.Value `json:"outputs"`
	Resources []struct {
		Provider  string `json:"provider"`
		Module    string `json:"module"`
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Instances []struct {
			Key    jsontext.Value `json:"index_key"`
			Object storedObject   `json:"attributes"`
		} `json:"instances"`
	} `json:"resources"`
}

// errNoState leaves out the cause, which could quote a secret.
var errNoState = errors.New("it is not a state file")

// ReadInventory reads a state file, as `state pull` prints it. No file is an empty state.
func ReadInventory(data []byte) (Inventory, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return Inventory{}, nil
	}
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var state stateFile
	if err := json.Unmarshal(data, &state, lenient); err != nil {
		return Inventory{}, errNoState
	}
	// The bytes would not do: `state pull` prints the results of checks in another order each time.
	content, err := json.Marshal(state, lenient, json.Deterministic(true))
	if err != nil {
		return Inventory{}, errNoState
	}
	inventory := Inventory{addresses: map[string]string{}, file: sha256.Sum256(content)}
	for _, resource := range state.Resources {
		if !isManaged(resource.Mode) {
			continue
		}
		address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
		for _, instance := range resource.Instances {
			name := resource.Type + " " + instance.Object.text("id")
			if instance.Object.text("id") == "" {
				name = address + string(instance.Key)
			}
			inventory.addresses[name+" "+instance.Object.marks()] = address
			inventory.hasUnique = inventory.hasUnique || instance.Object.isUnique(resource.Type)
		}
	}
	return inventory, nil
}

// IsEmpty reports whether the state manages nothing.
func (i Inventory) IsEmpty() bool { return len(i.addresses) == 0 }

// Digest identifies the objects. It is too short to confirm a guess at an id, which can be secret.
func (i Inventory) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", slices.Sorted(maps.Keys(i.addresses))))
	return hex.EncodeToString(sum[:2])
}

// Lacking returns the addresses of the old state's resources that have an object which this one lacks, sorted.
func (i Inventory) Lacking(old Inventory) []string {
	var addresses []string
	for identity, address := range old.addresses {
		if i.addresses[identity] == "" {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// HasOnlyNames reports whether the state has objects, and another server's could be taken for each of them.
func (i Inventory) HasOnlyNames() bool { return !i.IsEmpty() && !i.hasUnique }

// IsLookalikeOf reports whether the state has all the old one's names, and nothing shows that they stand for the same objects.
// The same lineage and serial do not: an environment that was seeded from another's file can keep pace with it.
func (i Inventory) IsLookalikeOf(old Inventory) bool {
	return old.HasOnlyNames() && i.file != old.file && len(i.Lacking(old)) == 0
}
