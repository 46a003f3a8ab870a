package seeded

import (
	"sync"
	"time"
	_ "time/tzdata" // A named zone must not depend on what the machine has installed.

	"github.com/Masterminds/sprig/v3"
)

// Now stands in for now. It is noon on 1 January 2025, in UTC, which also serves as the local zone.
func (c Call) Now() time.Time {
	if c.later {
		// Each part differs, whichever a template prints.
		return time.Date(2026, time.February, 2, 13, 1, 1, 0, time.UTC)
	}
	return time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)
}

// instant reads an argument as Sprig does: whatever it does not know, a number from a values file included, means now.
func (c Call) instant(date any) time.Time {
	switch date := date.(type) {
	case time.Time:
		return date
	case *time.Time:
		return *date
	case int:
		return time.Unix(int64(date), 0)
	case int32:
		return time.Unix(int64(date), 0)
	case int64:
		return time.Unix(date, 0)
	}
	return c.Now()
}

// DateInZone stands in for dateInZone.
func (c Call) DateInZone(layout string, date any, zone string) string {
	location, err := time.LoadLocation(zone)
	if err != nil || zone == "Local" {
		location = time.UTC
	}
	return c.instant(date).In(location).Format(layout)
}

// Date stands in for date.
func (c Call) Date(layout string, date any) string { return c.DateInZone(layout, date, "UTC") }

// HtmlDate stands in for htmlDate.
func (c Call) HtmlDate(date any) string { return c.Date(time.DateOnly, date) }

// HtmlDateInZone stands in for htmlDateInZone.
func (c Call) HtmlDateInZone(date any, zone string) string {
	return c.DateInZone(time.DateOnly, date, zone)
}

// Ago stands in for ago.
func (c Call) Ago(date any) string { return c.Now().Sub(c.instant(date)).Round(time.Second).String() }

var sprigDurationRound = sync.OnceValue(func() func(any) string {
	return sprig.GenericFuncMap()["durationRound"].(func(any) string)
})

// DurationRound stands in for durationRound.
func (c Call) DurationRound(duration any) string {
	if since, isTime := duration.(time.Time); isTime {
		duration = int64(c.Now().Sub(since))
	}
	return sprigDurationRound()(duration)
}

// MustToDate stands in for mustToDate.
func (Call) MustToDate(layout, text string) (time.Time, error) {
	return time.ParseInLocation(layout, text, time.UTC)
}

// ToDate stands in for toDate.
func (c Call) ToDate(layout, text string) time.Time {
	date, _ := c.MustToDate(layout, text)
	return date
}
