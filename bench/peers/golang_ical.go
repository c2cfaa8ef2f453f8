// nycflights13 on standard input to iCalendar, an event at a time, with the properties that flightcal writes.
// The argument is the airport table.
package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/csv"
	"encoding/hex"
	"io"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
)

type airport struct {
	code, name, city, latitude, longitude string
	zone                                  *time.Location
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func number(text string) int { return must(strconv.Atoi(text)) }

// One end of a flight: its best known time, its line of the description, and its part of X-FLIGHTCAL.
func describe(scheduled time.Time, delay string, at *airport, verbs [2]string, key string) (time.Time, string, string) {
	best, verb, data := scheduled, verbs[0], "&st"+key+"="+scheduled.Format("20060102T1504")
	if delay != "NA" {
		best, verb = scheduled.Add(time.Duration(number(delay))*time.Minute), verbs[1]
		data += "&at" + key + "=" + best.Format("20060102T1504")
	}
	line := verb + best.Format(" Mon 2 Jan 15:04 local")
	if !best.Equal(scheduled) {
		line += scheduled.Format(" (scheduled 15:04)")
	}
	return best, line + " · " + at.city + " (" + at.code + ")", data
}

func main() {
	rows, airports := map[string]string{}, map[string]*airport{}
	for _, line := range strings.Split(string(must(os.ReadFile(os.Args[1]))), "\n") {
		code, _, _ := strings.Cut(line, "\t")
		rows[code] = line
	}
	find := func(code string) *airport {
		if airports[code] == nil {
			cells := strings.Split(rows[code], "\t")
			airports[code] = &airport{code, cells[2], cells[3], cells[5], cells[6], must(time.LoadLocation(cells[7]))}
		}
		return airports[code]
	}

	input, output, now := csv.NewReader(bufio.NewReaderSize(os.Stdin, 1<<16)), bufio.NewWriterSize(os.Stdout, 1<<16), time.Now()
	input.ReuseRecord = true
	must(input.Read())
	output.WriteString("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//peer//EN\r\n")
	for row, err := input.Read(); err != io.EOF; row, err = input.Read() {
		flight, from, to := must(row, err)[9]+row[10], find(row[12]), find(row[13])
		at := func(clock string, days int, place *airport) time.Time {
			return time.Date(number(row[0]), time.Month(number(row[1])), number(row[2])+days, number(clock)/100, number(clock)%100, 0, 0, place.zone)
		}
		leaves, lands := at(row[4], 0, from), at(row[7], 0, to)
		if !lands.After(leaves) {
			lands = at(row[7], 1, to)
		}
		start, departure, departureData := describe(leaves, row[5], from, [2]string{"Departs", "Departed"}, "d")
		end, arrival, arrivalData := describe(lands, row[8], to, [2]string{"Arrives", "Arrived"}, "a")
		title, status := flight+" "+from.code+" → "+to.code, "landed"
		if row[3] == "NA" {
			title, status = "CANCELLED "+title, "cancelled"
		} else if number(row[5]) >= 5 {
			title = "+" + row[5] + " min " + title
		}

		digest := sha256.Sum256([]byte(flight + from.code + row[0] + "-" + row[1] + "-" + row[2]))
		event := ics.NewEvent(hex.EncodeToString(digest[:16]) + "@peer")
		event.SetDtStampTime(now)
		event.SetModifiedAt(now)
		event.SetSequence(1)
		event.SetStartAt(start)
		event.SetEndAt(end)
		event.SetSummary(title)
		event.SetDescription(departure + "\n" + arrival + "\nAircraft " + row[11])
		event.SetLocation(from.name + " (" + from.code + ")")
		event.SetGeo(from.latitude, from.longitude)
		event.AddProperty("X-FLIGHTCAL", "flight="+flight+"&status="+status+departureData+"&from="+from.code+arrivalData+"&to="+to.code+"&reg="+row[11])
		output.WriteString(event.Serialize())
	}
	output.WriteString("END:VCALENDAR\r\n")
	output.Flush()
}
