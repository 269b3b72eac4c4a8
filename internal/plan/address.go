package plan

import "strconv"

// addressParts is what Terraform 1.0.0 gives for a drift entry, in place of its address.
type addressParts struct {
	module, name string
	index        string // as JSON
}

// addressPart reads an entry's member if it is such a part, and skips any other.
func (r *reader) addressPart(member string, parts *addressParts) error {
	switch member {
	case "module_address":
		return r.text(&parts.module)
	case "name":
		return r.text(&parts.name)
	case "index":
		return r.raw(&parts.index)
	}
	return r.dec.SkipValue()
}

// join returns "" if the type or the name is missing.
func (p addressParts) join(mode, resourceType string) string {
	if resourceType == "" || p.name == "" {
		return ""
	}
	address := resourceType + "." + p.name
	if mode == "data" {
		address = "data." + address
	}
	if p.module != "" {
		address = p.module + "." + address
	}
	switch {
	case isNull(p.index):
		return address
	case p.index[0] == '"':
		return address + "[" + strconv.Quote(decode(p.index).Str()) + "]"
	}
	return address + "[" + p.index + "]"
}
