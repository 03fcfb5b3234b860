//go:build tidy

// go mod tidy skips __tests__, as it does any folder that starts with an underscore, and would drop
// the modules that only those tests import.
package internal_test

import (
	_ "github.com/chromedp/cdproto/input"
	_ "github.com/chromedp/cdproto/network"
	_ "github.com/chromedp/chromedp"
	_ "github.com/chromedp/chromedp/kb"
	_ "golang.org/x/mod/module"
	_ "golang.org/x/mod/zip"
)
