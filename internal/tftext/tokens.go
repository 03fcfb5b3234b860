package tftext

// Tokens lists the tokens in text, in order.
func Tokens(text string) []string { return token.FindAllString(text, -1) }
