package tfconfig

// FileNestsTooDeep reports whether a variables file, in either syntax, could overflow the parser's stack.
func FileNestsTooDeep(text []byte) bool { return nestsTooDeep("${" + string(text) + "}") }
