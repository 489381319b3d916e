// Small programs at the corners of the language. Each is compared with llvm-tblgen-22 on its own: the same
// output, or a refusal at the same line. A line of dashes, with a name, starts each.

//--- words that start with digits
def 1a; def 12_; def 1x; def 0xg;
def d { int a = +5; int b = -0; int c = 18446744073709551615; int e = 0xFFFFFFFFFFFFFFFF; }
//--- number too large
def d {
  int a = 18446744073709551616;
}
//--- escapes and adjacent strings
def d { string s = "a\tb\n" "\\" "\'\""; code c = [{ "x" /* kept */ // too
#ifdef not_a_directive
include "nothing" }]; }
//--- unknown escape
def d {
  string s = "a\qb";
}
//--- strings are bytes
def d { string s = "né"; int n = !size(s); string u = !toupper(s); string h = !substr(s, 0, 2); }
//--- comments nest
/* a /* b */ c */ def /* include "x" */ d; // /* not opened
def e;
//--- include inside a name
def includes; def my_include; def o; def d { dag a = (o $include); }
//--- a paste is not a directive
foreach define = [1] in def a #define ;
//--- directives after comments
/* c */ #define A // c
  #ifdef A /* c
  */
def yes;
#else
def no; "unclosed [{
#ifndef B
#endif
#endif
//--- text after a directive
#ifdef A def x;
#endif
//--- missing endif
#ifndef A
def x;
//--- diamonds repeat their classes
class A { int x = 1; } class B : A; class C : A { let x = 2; }
def d : B, C;
//--- the same class twice
class A; class B : A;
def d : B,
  A;
//--- a class declared ahead gains parents
class Base { int b = 1; } class A;
class User { A a; }
def early : A;
class A : Base { int x = 2; }
def late : A;
def d { Base b = late; int is = !isa<Base>(early); }
//--- wide bits
def d { bits<70> x = 5; bits<70> y = -2; int z = x; bits<0> none; bits<128> w = !shl(1, 63); }
//--- a number that does not fit
def d {
  bits<2> x = 4;
}
//--- negative numbers fit
def d { bits<2> x = -2; bits<1> y = -1; int i = x; }
//--- bits keep references
class Enc { field bits<8> Inst; bits<3> a; bit b; bits<2> c = 1; let Inst{2-0} = a; let Inst{7} = b;
  let Inst{4...5} = c; }
def d : Enc; def e : Enc { let a{1} = 1; let b = 0; }
//--- bits refer to themselves
def d { bits<4> x; let x{0} = x{1}; let x{1} = x{2}; let x{2} = 1; bits<4> y = x; }
//--- fields in a cycle
def d {
  int a; int b = a;
  let a = b;
}
//--- a cycle that is not taken
class C { bit c = 0; int b; int a = !if(c, 1, b); let b = !if(c, a, 2); int e = a; }
foreach i = 0...3 in { def x#i : C; def y#i : C { let c = 1; } }
//--- a field declared again
class A { int x = 1; bits<2> y = 1; } class B : A { int x; int y = 3; }
def d : B;
//--- a field declared again with another type
class A { int x = 1; } class B { string x = "a"; }
def d : A,
  B;
//--- let with a range outside
class A { bits<4> x = 0; }
let x<1-0> = 2 in let x<3> = 1 in def d : A;
//--- let of an unknown field
class A;
let x = 1 in
  def d : A;
//--- an unresolved field may stay
def d { bit b; field int z = !add(b, 1); field bit c = b; }
//--- a default names a record like its argument
class N; def store : N; class C<N store = store> { N n = store; } def d : C;
//--- a question mark is no default
class C<string s = ?>;
def d : C;
//--- a waiting isa is no default
class N; class M : N; def n : N; class C<N a, int i = !isa<M>(a)>;
def d : C<n>;
//--- defaults are resolved when first used
class F<int n> { int r = n; }
class C<int a, int b = F<a>.r, int c = F<!add(a, 1)>.r, int u = F<!add(a, 2)>.r> { int x = c; int y = b; }
def d : C<10>;
//--- named and positional calls differ
class F<int n = 1> { int r = n; } def d { F a = F<1>; F b = F<n = 1>; F c = F<>; F e = F<"n" = 1>; }
//--- a bit is not an int
class F<int n>; class G<bit b> { F f = F<!if(b, b, 2)>; } def d : G<1> { F g = F<1>; }
//--- parents of a multiclass take arguments uncast
class F<bit b>; multiclass A<bit b> { def x { F f = F<b>; } } multiclass B : A<1>;
defm p : A<1>; defm q : B;
//--- NAME in a call
class C { field string n = NAME; } def d { C c = C<>; }
//--- NAME of an anonymous record
class C { string n = NAME; C self = !cast<C>(NAME); }
foreach i = 0...2 in def : C;
multiclass M { def : C; def _x : C; } defm : M; defm a : M; defm "" : M;
//--- an anonymous name as an argument
class F<string s> { string r = s; } class C { string n = F<NAME>.r; }
def : C;
//--- anonymous defm in a loop drops records
class C<int n> { int v = n; } multiclass M<int n> { def _x : C<n>; }
foreach i = 0...1 in defm : M<i>;
//--- a record twice from a loop
foreach i = 0...1 in
  def d;
//--- a loop variable hides a field
class A { int i = 5; } foreach i = [1] in def d : A { int j = i; }
//--- a loop variable is captured
multiclass M<int n> { foreach i = !range(n, 3) in def _#i { int v = n; } }
foreach i = [1, 2] in defm d#i : M<i>;
//--- loops over what is not known yet
multiclass M<list<int> l, bit b> { foreach i = l in if !and(b, i) then def _#i; else def _no#i; }
multiclass N<int n> { defm _n : M<!range(n), 1>; } defm d : N<3>;
//--- a condition that is never known
class C;
if !cast<C>("none") then
  def d;
//--- exists sees earlier turns
class C; foreach i = 0...2 in { def r#i : C { int before = !exists<C>("r" # !sub(i, 1)); int after = !exists<C>("r" # !add(i, 1)); } }
//--- the same question later
class C; class Q { string n = "late"; int e = !exists<C>(n); list<C> all = !instances<C>(); }
def a : Q; def b : Q; def c : Q; def late : C; def d : Q;
//--- a lookup in a loop body later
class C; class Q<list<string> l> { list<int> e = !foreach(n, l, !exists<C>(n)); }
def a : Q<["late"]>; def late : C; def b : Q<["late"]>;
//--- instances are in natural order
class C; def r10 : C; def r9 : C; def r09 : C; def ra : C; def R1 : C; def r_ : C;
defvar all = !instances<C>(); def d { list<C> a = all; list<C> b = !instances<C>("^r[[:digit:]]+$"); }
//--- patterns
def d { list<bit> m = [!match("a.c", "a\\.c"), !match("d", "\\d"), !match("a\\", "[\\]"), !match("ab\n", "b$"),
  !match("a{", "a{"), !match("aa", "^a{2}$"), !match("]", "[]]"), !match("-", "[a-]")]; }
//--- a bad pattern
def d {
  bit m = !match("a", "(");
}
//--- a record reads itself
class C { int a = 1; }
def d : C {
  int b = d.a;
}
//--- recursion
class Fact<int n> { int r = !if(!le(n, 1), 1, !mul(n, Fact<!sub(n, 1)>.r)); } def d { int x = Fact<25>.r; }
//--- short circuits
class C<int n> { int a = !and(0, n); int o = !or(-1, n); int s = !and(n, !div(1, n)); bits<1> b = !cond(n: 0b1, true: 0b0){0}; }
class D<int n> : C<n>; class E : D<0>;
//--- a cond as a bit
class C<bit b> { bits<2> x; let x{0} = !cond(b: b, true: b); } class D<bit b> : C<b>; def d : D<1>;
//--- no test is true
class C<int n> { int x = !cond(!eq(n, 1): 1); }
def d
  : C<2>;
//--- arithmetic wraps
def d { int a = !add(0x7fffffffffffffff, 1); int b = !mul(0x100000000, 0x100000000); int c = !div(-7, 2);
  int e = !srl(-1, 1); int f = !sra(-8, 1); int g = !shl(3, 63); int h = !sub(-1, 0); }
//--- shift too far
def d {
  int a = !shl(1, 64);
}
//--- division by zero in a defm
multiclass M<int n> {
  def _x { int a = !div(1, n); }
}
defm d : M<0>;
//--- dag names
def o; def p;
def d { dag a = (o:$n 1:$x, $y); dag b = !setdagop(a, p); dag c = !con((o 2), a); dag e = !con((? 1), a);
  string s = !getdagopname(a); string t = !getdagopname((o)); dag f = !setdagarg(a, "y", 3);
  dag g = !setdagname(a, 0, ?); dag h = ([o, p] 1); dag i = !setdagopname(a, "k");
  dag j = !foreach(x, (o:$m p, (o o:$z)), !subst(o, p, x)); int k = !getdagarg<int>((o "s"), 0); }
//--- operators as classes print them
class K; def o : K;
class C<dag q, list<int> l, int i, string s, K k> {
  K a = !getdagop<K>(q); int b = !getdagarg<int>(q, 0); string c = !getdagopname(q); dag d = !setdagopname(q, s);
  list<int> e = l[i...2, 0, l]; int f = l[i]; list<int> g = !range(l); list<K> h = !instances<K>(s);
  int j = !foldl(0, l, t, x, !add(t, x)); list<int> m = !filter(x, l, x); string n = s # i # k # [{c}] #;
  list<int> p = l # [1] # l; string r = !substr(s, i); int u = !find(s, "a"); bit v = !match(s, "a");
  list<int> w = !listflatten([l, l]); dag y = !dag(o, l, ?); string z = !getdagname(q, i); }
//--- code stays code
def d { string a = [{x}] # "y"; string b = !interleave([[{p}], "q"], ""); string c = !interleave(["p", [{q}]], "");
  string e = !substr([{abc}], 1); string f = !subst("a", "b", [{a}]); list<string> l = [[{x}]]; }
//--- lists convert
def d { list<bit> a = [1, 0]; list<bits<2>> b = [1, 0b10]; list<int> c = b; list<list<int>> e = [[], [1]];
  list<int> f = [?, 1,]; list<int> g = !listremove([1, ?, 2], [?, 2]); }
//--- index out of range
defvar l = [1];
def d {
  int x = l[1];
}
//--- a global after a paste is text
defvar g = "value"; defvar l = [1]; def name#g { string s = g # g; list<int> t = l # l # l[0,]; }
//--- an argument hides a defvar in an operator
class C<int a> { defvar a = 7; int x = a; list<int> y = !foreach(e, [0], a); } def d : C<1>;
//--- an operator's variable is taken
def d { int x = 1;
  list<int> y = !foreach(x, [0], x);
}
//--- scopes of let and defset
class C; let a = 1 in { defvar inner = 1; } defvar inner = 2;
defset list<C> all = { defvar seen = 3; def : C; defset list<C> some = { def x : C; } }
def d { list<C> a = all; list<C> s = some; int i = inner; int j = seen; }
//--- a defset of the wrong type
class C; defset list<C> all = {
  def x;
}
//--- deftype
deftype Word = bits<4>; deftype Words = list<Word>; def d { Words w = [1]; }
//--- a class inside an if
if 1 then
  class C;
//--- a class named like a multiclass
class A { int a = 1; } multiclass A { def _x; } multiclass B { def _y; } defm d : A, B, A;
//--- an assertion in a class
class C<int n> {
  assert !lt(n, 2), "too large: " # n;
}
def d : C<2>;
//--- an assertion in a multiclass
multiclass M<int n> {
  assert n, "zero";
  def _x;
}
defm d : M<0>;
//--- dumps print no records
def d { dump "in " # "d"; } dump d;
//--- an empty multiclass
multiclass M {
}
//--- a semicolon after a body
def d {
};
//--- places in JSON
multiclass Inner { def _a;
  foreach i = [1] in def _b#i; }
multiclass Outer<int n> : Inner { defm _c :
  Inner;
  foreach i = !range(n) in defm _d#i : Inner; }
defm x :
  Outer<1>;
def
  "quoted";
//--- a fault before bad syntax in one block
class A { int x; }
let x = 1 in {
  def B : A { let y = 2; }
  def C : A
}
//--- a fault before bad syntax in one record
def B {
  int x = nothing;
  int y = ;
}
//--- a class inside a loop that is never closed
foreach i = [1] in {
  def A#i;
class B;
def C;
//--- a lone argument is handed on before it is simplified
class Leaf<int n> { int id = n; }
class Lone<int a> { int r = Leaf<a>.id; }
class Pair<int a, int b> { int r = Leaf<a>.id; }
def first { int r = Leaf<0>.id; }
class User<int i> { int lone = Lone<!and(0, i)>.r; int pair = Pair<!and(0, !add(i, 1)), 1>.r; }
