package tfconfig

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"net"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/paddock-cdk/paddock/internal/load/document"
)

// functions holds those of Terraform's that depend on nothing but their arguments. Most are cty's own.
var functions = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc, "min": stdlib.MinFunc,
	"parseint": stdlib.ParseIntFunc, "signum": stdlib.SignumFunc,

	"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
	"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
	"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
	"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
	"replace": newFunction(replace, cty.String, cty.String, cty.String),

	"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
	"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
	"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
	"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"length": newFunction(length, anything), "lookup": variadic(lookup), "coalesce": variadic(coalesce),
	"one": newFunction(one, anything), "index": newFunction(index, anything, anything),
	"sum":     fold(cty.Zero, cty.Value.Add),
	"alltrue": fold(cty.True, cty.Value.And), "anytrue": fold(cty.False, cty.Value.Or),

	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist": stdlib.MakeToFunc(cty.List(anything)), "tomap": stdlib.MakeToFunc(cty.Map(anything)), "toset": stdlib.MakeToFunc(cty.Set(anything)),
	"try": tryfunc.TryFunc, "can": tryfunc.CanFunc,
	"sensitive":    variadic(func([]cty.Value) (cty.Value, error) { return unknown(ReasonSensitive), nil }),
	"nonsensitive": newFunction(func(args []cty.Value) (cty.Value, error) { return args[0], nil }, anything),

	"csvdecode": stdlib.CSVDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "yamlencode": ctyyaml.YAMLEncodeFunc,
	"jsondecode": newFunction(jsonDecode, cty.String), "yamldecode": newFunction(yamlDecode, cty.String),
	"base64encode": textFunction(base64.StdEncoding.EncodeToString),
	"base64decode": newFunction(base64Decode, cty.String),
	"md5":          textFunction(func(text []byte) string { return fmt.Sprintf("%x", md5.Sum(text)) }),
	"sha1":         textFunction(func(text []byte) string { return fmt.Sprintf("%x", sha1.Sum(text)) }),
	"sha256":       textFunction(func(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }),

	"cidrhost":   newFunction(cidrHost, cty.String, cty.Number),
	"cidrsubnet": newFunction(cidrSubnet, cty.String, cty.Number, cty.Number),
}

// Functions gives the names of the functions that are evaluated, sorted.
func Functions() []string { return slices.Sorted(maps.Keys(functions)) }

var anything = cty.DynamicPseudoType

type implementation func(args []cty.Value) (cty.Value, error)

// newFunction makes a function that cty calls only with known arguments, less their marks. A panic
// over an argument's type becomes an error.
func newFunction(f implementation, types ...cty.Type) function.Function {
	spec := specOf(f)
	for _, t := range types {
		spec.Params = append(spec.Params, function.Parameter{Type: t})
	}
	return function.New(spec)
}

// variadic is newFunction for any arguments, null and marked ones too.
func variadic(f implementation) function.Function {
	spec := specOf(f)
	spec.VarParam = &function.Parameter{Type: anything, AllowNull: true, AllowDynamicType: true, AllowUnknown: true, AllowMarked: true}
	return function.New(spec)
}

func specOf(f implementation) *function.Spec {
	return &function.Spec{
		Type: function.StaticReturnType(anything),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f(args) },
	}
}

func textFunction(f func([]byte) string) function.Function {
	return newFunction(func(args []cty.Value) (cty.Value, error) { return cty.StringVal(f([]byte(args[0].AsString()))), nil }, cty.String)
}

func textTest(test func(string, string) bool) function.Function {
	return newFunction(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

func fold(start cty.Value, combine func(cty.Value, cty.Value) cty.Value) function.Function {
	return newFunction(func(args []cty.Value) (cty.Value, error) {
		total := start
		for _, element := range args[0].Elements() {
			total = combine(total, element)
		}
		return total, nil
	}, cty.List(start.Type()))
}

func replace(args []cty.Value) (cty.Value, error) {
	if pattern := args[1].AsString(); len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func length(args []cty.Value) (cty.Value, error) {
	switch value := args[0]; {
	case value.Type() == cty.String:
		return stdlib.Strlen(value)
	case value.Type().IsObjectType():
		return cty.NumberIntVal(int64(value.LengthInt())), nil
	}
	return stdlib.Length(args[0])
}

func lookup(args []cty.Value) (cty.Value, error) {
	entries, marks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	key, err := convert.Convert(key, cty.String)
	if err != nil || !entries.IsKnown() || !key.IsKnown() {
		return cty.DynamicVal.WithMarks(marks, keyMarks), err
	}
	if value, problems := hcl.Index(entries, key, nil); !problems.HasErrors() {
		return value.WithMarks(marks, keyMarks), nil
	}
	if len(args) < 3 {
		return cty.NilVal, errors.New("no such key")
	}
	return args[2], nil
}

// coalesce passes over empty strings, which cty's does not.
func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if value, _ := arg.UnmarkDeep(); !value.IsNull() && !value.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

func one(args []cty.Value) (cty.Value, error) {
	switch elements := args[0].AsValueSlice(); len(elements) {
	case 0:
		return cty.NullVal(anything), nil
	case 1:
		return elements[0], nil
	}
	return cty.NilVal, errors.New("more than one element")
}

func index(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() || !args[1].IsWhollyKnown() {
		return cty.UnknownVal(cty.Number), nil
	}
	if i := slices.IndexFunc(args[0].AsValueSlice(), func(element cty.Value) bool { return element.Equals(args[1]).True() }); i >= 0 {
		return cty.NumberIntVal(int64(i)), nil
	}
	return cty.NilVal, errors.New("no such element")
}

func jsonDecode(args []cty.Value) (cty.Value, error) {
	values, err := document.ParseJSON([]byte(args[0].AsString()))
	if err != nil || len(values) != 1 {
		return cty.NilVal, errors.New("invalid JSON")
	}
	return typed(values[0].Value()), nil
}

func yamlDecode(args []cty.Value) (cty.Value, error) {
	for _, err := range document.YAML([]byte(args[0].AsString())) {
		if err != nil { // The limits hold here too.
			return cty.NilVal, err
		}
	}
	return ctyyaml.YAMLDecodeFunc.Call(args)
}

func base64Decode(args []cty.Value) (cty.Value, error) {
	text, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if !utf8.Valid(text) {
		return cty.NilVal, errors.New("the result is not UTF-8")
	}
	return cty.StringVal(string(text)), err
}

func whole(value cty.Value) *big.Int {
	number, _ := value.AsBigFloat().Int(nil)
	return number
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	_, network, err := net.ParseCIDR(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	host, err := cidr.HostBig(network, whole(args[1]))
	return cty.StringVal(host.String()), err
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	_, network, err := net.ParseCIDR(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	subnet, err := cidr.SubnetBig(network, int(whole(args[1]).Int64()), whole(args[2]))
	return cty.StringVal(subnet.String()), err
}
