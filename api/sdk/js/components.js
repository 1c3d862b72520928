/** An entity's components by name. A change makes a new Components. */
export class Components {
  /** @type {Map<string, string>} */
  #json = new Map();

  /**
   * @param {string} name
   * @returns {any} the component's value, or undefined
   */
  get(name) {
    const json = this.#json.get(name);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** @param {string} name */
  has(name) {
    return this.#json.has(name);
  }

  names() {
    return [...this.#json.keys()];
  }

  /** @param {{name: string, json: string}[]} changes in which empty JSON removes a component */
  with(changes) {
    const next = new Components();
    next.#json = new Map(this.#json);
    for (const { name, json } of changes) {
      if (json === "") next.#json.delete(name);
      else next.#json.set(name, json);
    }
    return next;
  }

  /**
   * The names of the components that differ, in order.
   * @param {Components} other
   */
  differences(other) {
    const names = new Set([...this.#json.keys(), ...other.#json.keys()]);
    return [...names].filter((name) => this.#json.get(name) !== other.#json.get(name)).sort();
  }
}
