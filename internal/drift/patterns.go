package drift

import (
	"github.com/tfwarden/tfwarden/internal/address"
)

// patterns are names with spaces between them, in which * matches any text.
type patterns string

func (p patterns) match(name string) bool { return address.GlobAny(string(p), name) }
