package omnigraph.compiler.ir;

import omnigraph.compiler.type.ValueType;

/** A value that a relation computes: a group key, an aggregate or a score. Ids are dense from 0 within one query. */
public record Slot(int id, ValueType type, boolean nullable) implements Expr {}
