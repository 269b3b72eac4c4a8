package result

// UnmanagedMode says what a drift check does about objects that no root manages.
type UnmanagedMode string

// The modes.
const (
	UnmanagedOff    UnmanagedMode = "false"
	UnmanagedReport UnmanagedMode = "report"
	UnmanagedStrict UnmanagedMode = "strict"
)
