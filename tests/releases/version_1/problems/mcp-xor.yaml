# A standard exam question, as in ch. 5, Q2 of the exam guide at github.com/Amey-Thakur/
# ARTIFICIAL-INTELLIGENCE-AND-SOFT-COMPUTING-AND-ARTIFICIAL-INTELLIGENCE-AND-SOFT-COMPUTING-LAB.
method: mcp
question: Build XOR from McCulloch-Pitts units.
# With no weights and no threshold, softcalc designs the net. `check` takes any net that works.
gate: XOR
