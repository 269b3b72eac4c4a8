package result

// Action is what a plan does to one object.
type Action string

// The actions. Unknown is any action list that this version does not know.
const (
	NoOp    Action = "no-op"
	Read    Action = "read"
	Create  Action = "create"
	Update  Action = "update"
	Delete  Action = "delete"
	Replace Action = "replace"
	Forget  Action = "forget"
	// ForgetCreate leaves the old object running, unmanaged, and creates a new one.
	ForgetCreate Action = "forget-create"
	Invoke       Action = "invoke"
	Unknown      Action = "unknown"
)

// Destroys reports whether the action needs consent. Whatever is not known to
// be harmless does.
func (a Action) Destroys() bool {
	switch a {
	case NoOp, Read, Create, Update, Invoke:
		return false
	default:
		return true
	}
}

// Counts are a plan's totals. Add, Change and Destroy are those of the tool's
// "Plan:" line, where a replacement is both an add and a destroy.
type Counts struct {
	Add     int `json:"add"`
	Change  int `json:"change"`
	Destroy int `json:"destroy"`
	Replace int `json:"replace"`
	Import  int `json:"import"`
	Move    int `json:"move"`
	Forget  int `json:"forget"`
}

var countsByAction = map[Action]Counts{
	Create:       {Add: 1},
	Update:       {Change: 1},
	Delete:       {Destroy: 1},
	Replace:      {Add: 1, Destroy: 1, Replace: 1},
	Forget:       {Forget: 1},
	ForgetCreate: {Add: 1, Forget: 1},
}

// Count totals changes.
func Count(changes []Change) Counts {
	var total Counts
	for i := range changes {
		c := &changes[i]
		total.add(countsByAction[c.Action])
		if c.Imported {
			total.Import++
		}
		if c.MovedFrom != "" {
			total.Move++
		}
	}
	return total
}

func (c *Counts) add(o Counts) {
	c.Add += o.Add
	c.Change += o.Change
	c.Destroy += o.Destroy
	c.Replace += o.Replace
	c.Import += o.Import
	c.Move += o.Move
	c.Forget += o.Forget
}
