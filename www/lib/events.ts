/** An `EventTarget` whose events carry a typed `detail`. */

type Listener<Detail> = (event: CustomEvent<Detail>) => void;

export interface Emitter<Details> extends EventTarget {
  addEventListener<Type extends keyof Details & string>(
    type: Type,
    listener: Listener<Details[Type]>,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Type extends keyof Details & string>(
    type: Type,
    listener: Listener<Details[Type]>,
    options?: EventListenerOptions | boolean,
  ): void;
  removeEventListener(...args: Parameters<EventTarget["removeEventListener"]>): void;
}

export const Emitter = EventTarget as new <Details>() => Emitter<Details>;

export function emit(target: EventTarget, type: string, detail?: unknown): void {
  target.dispatchEvent(new CustomEvent(type, { detail }));
}
