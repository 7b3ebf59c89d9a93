// Schemas (.pg) and queries (.gq).
//
// Every decision here is settled within a few tokens. That keeps parsing linear, and keeps finite the DFA that ANTLR
// caches for the life of the process. In places the grammar accepts more than the language does, so that the code
// which builds the syntax tree can say precisely what is wrong.
grammar Language;

// Tokens.java makes these: a NAME that is followed by '(', and a VARIABLE that its query declares as a parameter.
tokens { FUNCTION, PARAMETER }

// Schemas

schemaFile    : (interfaceDecl | nodeDecl | edgeDecl)* EOF ;
interfaceDecl : 'interface' TYPE body ;
nodeDecl      : 'node' TYPE header ('implements' interfaces+=TYPE (',' interfaces+=TYPE)*)? body ;
edgeDecl      : 'edge' TYPE ':' TYPE '->' TYPE cardinality? header body? ;
cardinality   : '@card' '(' min=INTEGER '..' max=INTEGER? ')' ;
header        : (annotation | columnRule | constraint)* ;
body          : '{' (property | constraint)* '}' ;
property      : name ':' type (annotation | columnRule)* ;
columnRule    : '@key' | '@unique' | '@index' ;
field         : name | AT_NAME ;
annotation    : AT_NAME ('(' (constant | name) (',' option)* ')')? ;
option        : name '=' constant ;

constraint
    : columnRule '(' field (',' field)* ')'                  # columnsConstraint
    | '@range' '(' name ',' min=number? '..' max=number? ')' # rangeConstraint
    | '@check' '(' name ',' STRING ')'                       # checkConstraint
    ;

type
    : (TYPE ('(' INTEGER ')')? | '[' type ']' | 'enum' '(' enumValue (',' enumValue)* ')') optional='?'?
    ;

enumValue : (name | TYPE | INTEGER | FLOAT | '-' | 'merge-base')+ ;

// Query files

queryFile : (setting | query | statement)* EOF ;

setting
    : 'set' name '=' (constant | value=name) ';'
    | resets='reset' name ';'
    ;

statement
    : 'show' name ';'?                                                        # showStatement
    | 'explain' query                                                         # explainStatement
    | 'branch' branchAction ';'?                                              # branchStatement
    | 'commit' action=('publish' | 'drop') STRING ';'?                        # commitStatement
    | 'commit' verb=NAME STRING ('on' label)? mergeOption*
        (dry='dry' 'run' | 'as' staged='commit')? ';'?                        # revertStatement
    | 'load' 'csv' uri=STRING 'into' kind=('node' | 'edge') ':' TYPE 'mode' loadMode=name
        ('delimiter' delimiter=STRING)? hasHeader='header'?
        ('columns' '(' columns+=name (',' columns+=name)* ')')? ';'?          # csvStatement
    ;

branchAction
    : 'list'                                                                  # listBranches
    | 'delete' label                                                          # deleteBranch
    | 'create' label ('from' ('commit' commit=STRING | label))?               # createBranch
    | 'merge' label ('into' label)? mergeOption*
        (dry='dry' 'run' | 'as' staged='commit' | 'and' deletes='delete')?    # mergeBranch
    | action=('diff' | 'merge-base') label ('into' label)?                    # compareBranches
    ;

mergeOption : key=NAME value=name ;

query     : 'query' name parameters? annotation* (staging annotation*)? '{' (read | write+) '}' ;
parameters: '(' (parameter (',' parameter)*)? ')' ;
parameter : PARAMETER ':' type ;
staging   : 'as' ('commit' | unattached='unattached' 'branch' ('on' (STRING | PARAMETER))?) ;

read
    : 'match' block
      'return' distinct='distinct'? '{' (item ','?)+ '}'
      ('order' '{' orderKey (',' orderKey)* '}')?
      ('limit' INTEGER)?
    ;

item     : expression ('as' name)? ;
orderKey : (operatorWord | reservedWord | expression) direction=('asc' | 'desc')? ;
block    : '{' clause+ '}' ;

// `exists { }` and `sum(x) { } > 1` start as filters do, so the last alternative reads all three.
clause
    : 'not' block                                                            # negation
    | (VARIABLE | PARAMETER) ':' TYPE ('{' pair (',' pair)* ','? '}')?       # binding
    | left=VARIABLE (edge=VARIABLE ':')? edges hops? right=VARIABLE          # traversal
    | expression (block (comparison operand)?)?                              # condition
    ;

edges
    : '*'
    | label
    | '(' label ('|' label)+ ')'
    | undirected='<' ('*' | label ('|' label)*) '>'
    ;

hops  : '{' min=INTEGER (comma=',' max=INTEGER?)? '}' ;
label : name | STRING ;
pair  : name ':' expression ;

write
    : 'insert' TYPE assignments                          # insert
    | 'update' TYPE 'set' assignments 'where' expression # update
    | 'delete' TYPE 'where' expression                   # delete
    ;

assignments : '{' (pair ','?)+ '}' ;

// Expressions

expression  : conjunction ('or' conjunction)* ;
conjunction : factor ('and' factor)* ;
factor      : nots+='not'* (operand test? | operatorWord test) ;
test        : (comparison | 'contains' | 'starts_with' | 'in') operand | 'is' negated='not'? 'null' ;
comparison  : '=' | '!=' | '<' | '<=' | '>' | '>=' ;

operand
    : '(' expression ')'                                                      # group
    | constant                                                                # literal
    | '[' (operand (',' operand)*)? ']'                                       # list
    | (VARIABLE | PARAMETER) ('.' field)?                                     # reference
    | FUNCTION '(' distinct='distinct'? (expression (',' expression)*)? ')'   # call
    | (word | AT_NAME)                                                        # bareName
    | 'null'                                                                  # nullWord
    ;

constant : STRING | number | 'true' | 'false' ;
number   : '-'? (INTEGER | FLOAT) ;

// Keywords are contextual: any of them is a name where only a name can stand.

name         : word | operatorWord | reservedWord | FUNCTION | 'true' | 'false' ;
operatorWord : 'as' | 'contains' | 'starts_with' ;
reservedWord : 'and' | 'or' | 'not' | 'is' | 'null' | 'in' ;

word
    : NAME | 'asc' | 'branch' | 'columns' | 'commit' | 'create' | 'csv' | 'delete' | 'delimiter' | 'desc' | 'diff'
    | 'distinct' | 'drop' | 'dry' | 'edge' | 'enum' | 'explain' | 'from' | 'header' | 'implements' | 'insert'
    | 'interface' | 'into' | 'limit' | 'list' | 'load' | 'match' | 'merge' | 'mode' | 'node' | 'on' | 'order'
    | 'publish' | 'query' | 'reset' | 'return' | 'run' | 'set' | 'show' | 'unattached' | 'update' | 'where'
    ;

NAME       : [a-z_] [A-Za-z0-9_]* ;
TYPE       : [A-Z] [A-Za-z0-9_]* ;
VARIABLE   : '$' NAME ;
AT_NAME    : '@' NAME ;
INTEGER    : [0-9]+ ;
FLOAT      : [0-9]+ ('.' [0-9]+)? ([eE] [+-]? [0-9]+)? ;
STRING     : '"' (~["\\] | '\\' .)* '"' ;
COMMENT    : ('//' ~[\r\n]* | '/*' .*? '*/') -> skip ;
SPACE      : [ \t\r\n\f\p{Zs}\uFEFF]+ -> skip ;
UNEXPECTED : . ;
