package histories

import "context"

// The backend in memory is never locked.

func (*memoryRunner) TryLock(context.Context) error { return nil }

func (*memoryRunner) ForceUnlock(context.Context, string) error { return nil }
