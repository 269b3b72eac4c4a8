package pipeline

import (
	"context"
	"sync"
)

// once fetches on first use, and keeps the answer.
func once[V any](ctx context.Context, fetch func(context.Context) (V, error)) func() (V, error) {
	return sync.OnceValues(func() (V, error) { return fetch(ctx) })
}

// memo keeps answers by key, so that many roots cost no more calls than one.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	answers map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, fetch func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.answers == nil {
		m.answers = map[K]func() (V, error){}
	}
	if m.answers[key] == nil {
		m.answers[key] = sync.OnceValues(fetch)
	}
	answer := m.answers[key]
	m.mu.Unlock()
	return answer()
}
