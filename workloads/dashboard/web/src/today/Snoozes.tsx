const LENGTHS = { "10 min": 10, "1 hour": 60, "3 hours": 180, "1 day": 1440 };

export function Snoozes({ disabled, onSnooze }: { disabled: boolean; onSnooze(minutes: number): void }) {
  return (
    <fieldset class="snoozes" disabled={disabled}>
      <legend class="small">Snooze for</legend>
      <div class="segments">
        {Object.entries(LENGTHS).map(([label, minutes]) => (
          <button key={label} type="button" onClick={() => onSnooze(minutes)}>
            {label}
          </button>
        ))}
      </div>
    </fieldset>
  );
}
