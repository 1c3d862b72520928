package replica

const (
	leastDelay = 100
	firstDelay = 250
	mostDelay  = 650
	delayStep  = 10

	// inTime is the share of legs that should arrive before they are played.
	inTime = 0.97

	// Old legs count half after each forgetWait, if enough remain to judge by.
	forgetWait = 2000
	enoughLegs = 100
	judgeWait  = 250

	// Playback runs this much slower or faster while the delay changes.
	slowDown = 0.25
	speedUp  = 0.05
)

// delay is how far behind the server's clock others are played. It adapts to
// how late their legs arrive.
type delay struct {
	legs                       [mostDelay / delayStep]float64 // by lateness
	current, target            float64
	readAt, judgedAt, forgotAt int64
}

// newDelay guesses that others' networks are like the player's, and that a
// slower one also loses more.
func newDelay(roundTrip float64) delay {
	steps := int(min(firstDelay+1.5*roundTrip, mostDelay) / delayStep)
	d := delay{current: float64(steps * delayStep), target: float64(steps * delayStep)}
	d.legs[steps-1] = 2 // so that the first few legs do not decide alone
	return d
}

func (d *delay) observe(now int64, lateness float64) {
	d.legs[int(min(max(lateness/delayStep, 0), float64(len(d.legs)-1)))]++
	if now-d.judgedAt < judgeWait {
		return
	}
	d.judgedAt = now
	total := 0.0
	for _, n := range d.legs {
		total += n
	}
	i := 0
	for sum := d.legs[0]; sum < total*inTime; sum += d.legs[i] {
		i++
	}
	d.target = float64(max((i+1)*delayStep, leastDelay))
	if total > enoughLegs && now-d.forgotAt >= forgetWait {
		d.forgotAt = now
		for i := range d.legs {
			d.legs[i] /= 2
		}
	}
}

func (d *delay) read(now int64) float64 {
	if elapsed := float64(now - d.readAt); elapsed > 0 {
		d.current += min(max(d.target-d.current, -speedUp*elapsed), slowDown*elapsed)
		d.readAt = now
	}
	return d.current
}
