package data

import "sync"

// A Cache remembers results, and forgets those that have long gone unused: it holds two generations, and drops the
// older when the recent one is full. The zero Cache is ready, and safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu            sync.Mutex
	recent, older map[K]cached[K, V]
	recentBytes   int
	// room is what Fit was last given.
	room int
}

const generationBytes, bytesPerEntry = 8 << 20, 128

type cached[K comparable, V any] struct {
	// key is the one that was stored. An equal one may be a slice of a large text, which must not be kept alive.
	key   K
	value V
	bytes int
}

// Get returns the result for a key, and computes it if there is none. Together they take about so many bytes.
// Callers that compute the same result at once all get the first to be done.
func (c *Cache[K, V]) Get(key K, bytes int, compute func() V) V {
	if value, found := c.Load(key); found {
		return value
	}
	value := compute()
	c.mu.Lock()
	defer c.mu.Unlock()
	if first, found := c.load(key); found {
		return first
	}
	c.add(cached[K, V]{key, value, bytes})
	return value
}

// Load returns the result for a key, if there is one.
func (c *Cache[K, V]) Load(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.load(key)
}

// Store sets the result for a key. Together they take about so many bytes.
func (c *Cache[K, V]) Store(key K, bytes int, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(cached[K, V]{key, value, bytes})
}

// Fit lets a generation hold so many bytes, if that is more than usual, until the next call. Entries that are used
// in turn must fit into one generation, or each is dropped just before it is needed again.
func (c *Cache[K, V]) Fit(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room = bytes
}

func (c *Cache[K, V]) load(key K) (value V, found bool) {
	entry, found := c.recent[key]
	if !found {
		if entry, found = c.older[key]; found {
			c.add(entry)
		}
	}
	return entry.value, found
}

func (c *Cache[K, V]) add(entry cached[K, V]) {
	if c.recent == nil || c.recentBytes > max(generationBytes, c.room) {
		c.older, c.recent, c.recentBytes = c.recent, map[K]cached[K, V]{}, 0
	}
	c.recent[entry.key] = entry
	c.recentBytes += entry.bytes + bytesPerEntry
}
