// Package memo keeps answers, so that many roots cost no more requests than one.
// A failure is an answer too. The zero values are ready, and safe for concurrent use.
package memo

import "sync"

// Value keeps one answer.
type Value[V any] struct {
	once   sync.Once
	answer func() (V, error)
}

// Get returns the answer of the first fetch that it was given.
func (v *Value[V]) Get(fetch func() (V, error)) (V, error) {
	// OnceValues repeats a panic for every caller, where Once would hand the later ones a zero value.
	v.once.Do(func() { v.answer = sync.OnceValues(fetch) })
	return v.answer()
}

// Map keeps an answer for each key.
type Map[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*Value[V]
}

// Get returns the answer of the first fetch that it was given for the key.
func (m *Map[K, V]) Get(key K, fetch func() (V, error)) (V, error) {
	return m.value(key).Get(fetch)
}

func (m *Map[K, V]) value(key K) *Value[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = map[K]*Value[V]{}
	}
	if m.values[key] == nil {
		m.values[key] = &Value[V]{}
	}
	return m.values[key]
}

// Func returns compute with its answers kept. It is for a pure function with few keys and many calls, such as
// what a table says of a resource type. Two first calls at once may both compute.
func Func[K comparable, V any](compute func(K) V) func(K) V {
	var known sync.Map
	return func(key K) V {
		kept, _ := known.Load(key)
		if answer, ok := kept.(V); ok {
			return answer
		}
		answer := compute(key)
		known.Store(key, answer)
		return answer
	}
}
