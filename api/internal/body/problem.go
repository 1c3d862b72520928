package body

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode"
)

// maxPlainRefusal is how many bytes of a refusal in plain text are kept.
const maxPlainRefusal = 4 << 10

// Problem is an HTTP error, as in RFC 9457.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail,omitempty"`

	// Code names the cause for programs, such as "name_taken".
	Code string `json:"code,omitempty"`
	// RetryAfter is the seconds after which the same request may succeed.
	RetryAfter int `json:"retry_after,omitempty"`
}

// Problemf makes a Problem whose detail a user can act on.
func Problemf(status int, code, format string, args ...any) *Problem {
	return &Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Code: code, Detail: fmt.Sprintf(format, args...),
	}
}

func (p *Problem) Error() string {
	if p.Detail == "" {
		return fmt.Sprintf("HTTP %d %s", p.Status, p.Title)
	}
	return fmt.Sprintf("%s (HTTP %d)", p.Detail, p.Status)
}

// Is lets errors.Is match problems by their Code.
func (p *Problem) Is(target error) bool {
	other, ok := target.(*Problem)
	return ok && other.Code != "" && other.Code == p.Code
}

// ReadProblem turns a failed response into a Problem, even if it came from a
// game's route or a proxy that knows nothing of them. It does not close the body.
func ReadProblem(response *http.Response) *Problem {
	p := Problemf(response.StatusCode, "", "")
	// If the body is unreadable, the status alone must do.
	switch kind := response.Header.Get("Content-Type"); {
	case strings.HasPrefix(kind, ProblemJSON):
		data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
		_ = Unmarshal(JSON, data, p)
		p.Status = response.StatusCode
	case kind == "", strings.HasPrefix(kind, "text/plain"):
		data, _ := io.ReadAll(io.LimitReader(response.Body, maxPlainRefusal))
		p.Detail = strings.TrimSpace(strings.ToValidUTF8(string(data), ""))
		if strings.ContainsFunc(p.Detail, unicode.IsControl) { // which a terminal or a log would obey
			p.Detail = fmt.Sprintf("the server answered %q", p.Detail)
		}
	}
	return p
}

// ReadResponse decodes a 2xx response of at most limit bytes into v, unless v
// is nil. Any other status is returned as a *Problem. It closes the body.
func ReadResponse(response *http.Response, limit int64, v any) error {
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return ReadProblem(response)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	switch {
	case err != nil:
		return err
	case int64(len(data)) > limit:
		return fmt.Errorf("the server's answer is larger than %d bytes", limit)
	case v == nil:
		return nil
	}
	if err := Unmarshal(response.Header.Get("Content-Type"), data, v); err != nil {
		return fmt.Errorf("the answer is not an Everacre server's: %w", err)
	}
	return nil
}
