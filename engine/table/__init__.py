"""What every game shares: seats, sessions, time, choices, notes, clocks and free rolls."""
